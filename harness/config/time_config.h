/* Writes the config behind `time`, from commands as they would be typed at a shell. */
#pragma once

#include "base/text.h"

typedef struct {
    Strings commands;
    Strings set;        /* KEY=VALUE */
    const char *kernel; /* a pattern, or NULL */
    const char *build;  /* a command, or NULL */
    const char *input;  /* the path of a file for their stdin, or NULL */
} TimeRequest;

typedef struct {
    const char *text;
    Strings overrides;     /* those of the request that are not in the text */
    Strings unfilled;      /* names in braces that have no values, so the commands get them */
    const char *shell;     /* through which all the commands run, or NULL */
    const char *revisions; /* as typed, or NULL */
    bool states_effort;    /* the request says how many samples it wants, or how precise */
} TimeConfig;

/* The config's folder is the working one. The result is in the arena. */
bool time_config_write(Arena *arena, const TimeRequest *request, TimeConfig *config, Error *error);
/* A Sweep.standalone with its revisions as they were typed, so that they follow their branches. */
const char *time_config_to_save(Arena *arena, const TimeConfig *config, const char *standalone);
