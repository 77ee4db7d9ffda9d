/* Tables for LaTeX with booktabs, and no other package. */
#include "report/characters.h"
#include "report/table/table.h"

#include <string.h>

/* A tabular cannot break across pages, so a long table is several. */
enum { ROWS_PER_TABULAR = 40 };

/* Besides the special characters: those that the default font encoding shows as another, that
 * form ligatures, or that \\ at the end of the row before would take as its argument. */
static const char *replacement(uint32_t code) {
    static const struct {
        uint32_t code;
        const char *latex;
    } replacements[] = {
        {'\\', "\\textbackslash{}"},
        {'~', "\\textasciitilde{}"},
        {'^', "\\textasciicircum{}"},
        {'<', "\\textless{}"},
        {'>', "\\textgreater{}"},
        {'|', "\\textbar{}"},
        {'`', "\\textasciigrave{}"},
        {'\'', "\\textquotesingle{}"},
        {'"', "\\texttt{\\char34}"},
        {'[', "{[}"},
        {'*', "{*}"},
        {0xB5, "\\textmu{}"},
    };
    for (size_t i = 0; i < COUNT_OF(replacements); i++)
        if (replacements[i].code == code)
            return replacements[i].latex;
    return NULL;
}

static bool pdflatex_knows(uint32_t code) {
    bool eth_or_thorn = (code | 0x20) == 0xF0 || (code | 0x20) == 0xFE;
    return code < 0x80 || (code >= 0xC0 && code <= 0xFF && !eth_or_thorn);
}

static void add_text(Text *out, const char *text) {
    while (*text) {
        uint32_t code = utf8_take_printable(&text);
        if (replacement(code)) {
            text_add(out, replacement(code));
        } else if (!pdflatex_knows(code)) {
            text_add(out, "\\ifdefined\\Umathchar ");
            text_add_code_point(out, code);
            text_printf(out, "\\else(U+%04X)\\fi{}", (unsigned)code);
        } else {
            text_add(out, code < 0x80 && strchr("#$%&_{}", (int)code) ? "\\" : "");
            text_add_code_point(out, code);
            text_add(out, (code == '-' || code == ',') && *text == (char)code ? "{}" : "");
        }
    }
}

static void begin_tabular(Text *out, const Table *table) {
    text_add(out, "\\setbox0=\\hbox{\\begin{tabular}{");
    LIST_EACH (column, table->columns)
        text_add_char(out, column->numeric ? 'r' : 'l');
    text_add(out, "}\n\\toprule\n");
    LIST_EACH (column, table->columns) {
        text_add(out, column == table->columns.items ? "" : " & ");
        add_text(out, column->heading);
    }
    text_add(out, " \\\\\n\\midrule\n");
}

/* A table wider than the text is shrunk if the document loads graphicx, and else centred. */
static void end_tabular(Text *out) {
    text_add(out, "\\bottomrule\n\\end{tabular}}\n"
                  "\\ifdim\\wd0>\\linewidth\\ifdefined\\resizebox"
                  "\\setbox0=\\hbox{\\resizebox{\\linewidth}{!}{\\box0}}\\fi\\fi\n"
                  "\\medskip\\hbox to\\linewidth{\\hss\\box0\\hss}\\medskip\n");
}

static void add_row(Text *out, const Table *table, const Row *row) {
    for (size_t i = 0; i < table->columns.count; i++) {
        const Cell *cell = table_cell(table, row, i);
        text_add(out, i ? " & " : "");
        add_text(out, cell->text);
        if (cell->interval)
            text_printf(out, " %s", cell->interval);
    }
    text_add(out, " \\\\\n");
}

static void add_paragraphs(Text *out, const Strings *lines) {
    LIST_EACH (line, *lines) {
        add_text(out, *line);
        text_add(out, "\\par\n");
    }
}

void table_write_latex(Text *out, const Table *table) {
    text_add(out, "% Needs the booktabs package.\n"
                  "\\par\\begingroup\\footnotesize\\raggedright\\setlength{\\tabcolsep}{4pt}\n"
                  "\\textbf{");
    add_text(out, table->title);
    text_add(out, "}\\par\n");
    add_paragraphs(out, &table->lead);
    begin_tabular(out, table);
    for (size_t i = 0; i < table->rows.count; i++) {
        if (i && i % ROWS_PER_TABULAR == 0) {
            end_tabular(out);
            begin_tabular(out, table);
        } else if (table->rows.items[i].starts_group) {
            text_add(out, "\\addlinespace\n");
        }
        add_row(out, table, &table->rows.items[i]);
    }
    end_tabular(out);
    add_paragraphs(out, &table->notes);
    text_add(out, "\\endgroup\n");
}
