/* Tables for LaTeX with booktabs, and no other package.
 *
 * Only TeX knows how wide a table is and how much room it has, so the fragment decides. It tries
 * three settings: 8 pt, 7 pt, and 7 pt with intervals under their values and long text wrapped. If
 * none fits a column of a two-column page, it tries them again across both columns. A figure and
 * its interval have a column each, so that both line up. */
#include "report/table/table.h"
#include "report/words/characters.h"

#include <string.h>

/* A tabular cannot break across pages, so a long table is several. */
enum { ROWS_PER_TABULAR = 35, LONGEST_UNWRAPPED = 16 };
/* LaTeX holds back only so many floats. */
enum { FLOATS_PER_FLUSH = 12 };

/* The sizes are those of a 10 pt document. A float is not possible within another. */
static const char MACROS[] =
    "% Needs the booktabs package. These lines fit the table to its column, or else to the page.\n"
    "\\par\\begingroup\n"
    "\\def\\sbinline{\\def\\sbpair##1##2{##1&\\ ##2}\\def\\sbone##1##2{##1&##2}%\n"
    "  \\def\\sbtext##1{##1}}\n"
    "\\def\\sblines#1#2#3{\\begin{tabular}[#1]{@{}#2@{}}#3\\end{tabular}}\n"
    "\\def\\sbstacked{\\def\\sbpair##1##2{\\multicolumn{2}{r}{\\sblines{t}{r}{##1\\\\##2}}}%\n"
    "  \\def\\sbone##1##2{\\multicolumn{2}{r}{##1##2}}%\n"
    "  \\def\\sbtext##1{\\parbox[t]{8em}{\\raggedright##1\\strut}}}\n"
    "\\def\\sbset#1#2{\\setbox0=\\hbox{#1\\setlength{\\tabcolsep}{#2}\\sbtable}}\n"
    "\\def\\sbfit#1{\\sbset{\\footnotesize\\sbinline}{4pt}%\n"
    "  \\ifdim\\wd0>#1\\sbset{\\scriptsize\\sbinline}{2.5pt}\\fi\n"
    "  \\ifdim\\wd0>#1\\sbset{\\scriptsize\\sbstacked}{2.5pt}\\fi}\n"
    "\\def\\sbput#1#2{{\\footnotesize\\raggedright#1\\sbfit\\linewidth\n"
    "  \\ifdim\\wd0>\\linewidth\\ifdefined\\resizebox"
    "\\setbox0=\\hbox{\\resizebox{\\linewidth}{!}{\\box0}}\\fi\\fi\n"
    "  \\medskip\\nobreak\\hbox to\\linewidth{\\hss\\box0\\hss}\\medskip#2}}\n"
    "\\def\\sbwide#1#2{\\begin{table*}[tp]\\sbput{#1}{#2}\\end{table*}}\n"
    "\\def\\sbplace{\\let\\sbnext\\sbput\\sbfit\\linewidth\\ifinner\\else\\ifdim\\wd0>\\linewidth\n"
    "  \\ifdim\\textwidth>1.5\\linewidth\\let\\sbnext\\sbwide\\fi\\fi\\fi\\sbnext}\n";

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
        {0xB2, "\\textsuperscript{2}"},
        {0xB5, "\\textmu{}"},
        {0xD7, "$\\times$"},
        {0x2020, "\\dag{}"},
        {0x2021, "\\ddag{}"},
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

static bool has_pairs(const Table *table, size_t column) {
    LIST_EACH (row, table->rows) {
        const Cell *cell = table_cell(table, row, column);
        if (cell->interval || (cell->tail && *cell->tail))
            return true;
    }
    return false;
}

/* A heading of several words has its last on a line of its own. */
static void add_heading(Text *out, const Table *table, const Column *column, bool paired) {
    const char *space = strrchr(column->heading, ' ');
    int alignment = paired ? 'c' : column->numeric ? 'r' : 'l';
    text_add(out, paired ? "\\multicolumn{2}{c}{" : "");
    if (space) {
        text_printf(out, "\\sblines{b}{%c}{", alignment);
        add_text(out, arena_copy(table->arena, column->heading, (size_t)(space - column->heading)));
        text_add(out, "\\\\");
    }
    add_text(out, space ? space + 1 : column->heading);
    text_printf(out, "%s%s", space ? "}" : "", paired ? "}" : "");
}

static void add_header(Text *out, const Table *table, const bool *paired) {
    text_add(out, "\\def\\sbtable{\\begin{tabular}{");
    for (size_t i = 0; i < table->columns.count; i++)
        text_add(out, paired[i] ? "r@{}l" : table->columns.items[i].numeric ? "r" : "l");
    text_add(out, "}\n\\toprule\n");
    for (size_t i = 0; i < table->columns.count; i++) {
        text_add(out, i ? " & " : "");
        add_heading(out, table, &table->columns.items[i], paired[i]);
    }
    text_add(out, " \\\\\n\\midrule\n");
}

static void add_cell(Text *out, const Cell *cell, bool paired) {
    bool wraps = !paired && strchr(cell->text, ' ') && text_columns(cell->text) > LONGEST_UNWRAPPED;
    text_add(out, cell->interval ? "\\sbpair{" : paired ? "\\sbone{" : wraps ? "\\sbtext{" : "");
    add_text(out, cell->text);
    if (cell->interval)
        text_printf(out, "}{{%s}", cell->interval);
    else if (paired)
        text_add(out, "}{");
    add_text(out, cell->tail ? cell->tail : "");
    text_add(out, paired || wraps ? "}" : "");
}

static void add_tabular(Text *out, const Table *table, const bool *paired, size_t first,
                        size_t end) {
    add_header(out, table, paired);
    for (size_t at = first; at < end; at++) {
        const Row *row = &table->rows.items[at];
        text_add(out, row->starts_group && at > first ? "\\addlinespace\n" : "");
        for (size_t i = 0; i < table->columns.count; i++) {
            text_add(out, i ? " & " : "");
            add_cell(out, table_cell(table, row, i), paired[i]);
        }
        text_add(out, " \\\\\n");
    }
    text_add(out, "\\bottomrule\n\\end{tabular}}\n");
}

static void add_paragraphs(Text *out, const Strings *lines) {
    LIST_EACH (line, *lines) {
        add_text(out, *line);
        text_add(out, "\\endgraf\n");
    }
}

static void add_title(Text *out, const Table *table) {
    text_add(out, "\\medskip\\noindent\\textbf{");
    add_text(out, table->title);
    text_add(out, "}\\endgraf\\nobreak\n");
    LIST_EACH (sentence, table->lead) {
        add_text(out, *sentence);
        text_add_char(out, '\n');
    }
    text_add(out, "\\endgraf");
}

void table_write_latex(Text *out, const Table *table) {
    bool *paired = memory_zeroed(table->columns.count + 1, sizeof *paired);
    for (size_t i = 0; i < table->columns.count; i++)
        paired[i] = has_pairs(table, i);
    text_add(out, MACROS);
    size_t rows = table->rows.count, parts = rows ? (rows - 1) / ROWS_PER_TABULAR + 1 : 1;
    for (size_t part = 0; part < parts; part++) {
        if (part && part % FLOATS_PER_FLUSH == 0)
            text_add(out, "\\ifx\\sbnext\\sbwide\\clearpage\\fi\n");
        add_tabular(out, table, paired, rows * part / parts, rows * (part + 1) / parts);
        text_add(out, "\\sbplace{");
        if (table->title && !part)
            add_title(out, table);
        text_add(out, "}{");
        if (part + 1 == parts)
            add_paragraphs(out, &table->notes);
        text_add(out, "}\n");
    }
    text_add(out, "\\endgroup\n");
    free(paired);
}
