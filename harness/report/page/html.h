/* The pieces of a self-contained page. Every string is escaped here. */
#ifndef REPORT_PAGE_HTML_H
#define REPORT_PAGE_HTML_H

#include "report/table/table.h"

/* Everything up to, and from, the page's content: its style and the script that sorts tables. */
void html_begin(Text *out, const char *title);
void html_end(Text *out);

/* Safe between tags and in a quoted attribute. */
void html_add_text(Text *out, const char *text);
void html_add_element(Text *out, const char *tag, const char *text);
/* Nothing for an empty list. */
void html_add_list(Text *out, const char *class_name, const Strings *items);
/* Under its title, which opens and closes it. A very long table is cut, and says so. */
void html_add_table(Text *out, const Table *table, bool open);
/* `base64` that holds anything else gives no figure. */
void html_add_figure(Text *out, const char *media_type, const char *base64, const char *alt,
                     const char *caption);

#endif
