/* Chooses the writer of a table. */
#include "report/table/table.h"

bool format_parse(const char *name, bool colour, Format *format, Error *error) {
    if (!name || string_equal(name, "text"))
        *format = colour ? FORMAT_COLOURED_TEXT : FORMAT_TEXT;
    else if (string_equal(name, "md") || string_equal(name, "markdown"))
        *format = FORMAT_MD;
    else if (string_equal(name, "csv"))
        *format = FORMAT_CSV;
    else if (string_equal(name, "latex"))
        *format = FORMAT_LATEX;
    else
        return error_usage(error, "--format: expected text, md, csv or latex, not \"%s\"", name);
    return true;
}

void table_write(Text *out, Table *table, Format format) {
    if (format == FORMAT_LATEX)
        table_share_units(table);
    if (format == FORMAT_MD)
        table_write_markdown(out, table);
    else if (format == FORMAT_LATEX)
        table_write_latex(out, table);
    else
        table_write_text(out, table, format == FORMAT_COLOURED_TEXT);
}
