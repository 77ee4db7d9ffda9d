/* The values of an expression and what its operators do to them. Lua only parses and calls these,
 * because its own integers overflow in silence, and its versions write numbers differently. */
#pragma once

#include "model/axis.h"

#include <math.h>

/* Debian keeps each version in a folder of its own. harness.mk makes the same choice. */
#if __has_include(<lua5.4/lua.h>)
#include <lua5.4/lauxlib.h>
#include <lua5.4/lua.h>
#else
#include <lauxlib.h>
#include <lua.h>
#endif

/* True and false are Lua's own. Any other value is a userdata that holds this. */
typedef struct {
    const char *text; /* as it was typed or joined; NULL for a number that was worked out */
    double number;    /* NAN for text that spells none */
    bool is_pair;
} Operand;

typedef struct {
    Arena texts;
    int used;        /* operands in this evaluation; they are made once, and used again */
    bool is_lenient; /* what is only ambiguous passes, as Lua would take it */
    bool is_infinite_allowed;
} Evaluation;

Strings operators_function_names(Arena *arena);
/* Pushes the check on what is used as true or false, and then those functions. The evaluation must
 * outlive the state. */
void operators_open(lua_State *lua, Evaluation *evaluation);
/* Ends the life of the operands and texts of the last evaluation. */
void evaluation_restart(Evaluation *evaluation);
void operand_push(lua_State *lua, Operand operand);
Operand operand_at(lua_State *lua, int index);

static inline bool operand_is_number(Operand operand) {
    return !operand.text || !isnan(operand.number);
}
