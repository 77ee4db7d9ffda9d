#include "report/page/html.h"

#include "report/characters.h"
#include "report/names.h"

#include <string.h>

enum { MOST_ROWS = 2000, LONGEST_PINNED_CELL = 20, LONGEST_UNBROKEN_CELL = 44 };

static const char STYLE[] =
    "*{box-sizing:border-box}\n"
    "body{margin:0 auto;max-width:76rem;padding:1rem clamp(.6rem,3vw,2rem) 3rem;color:#1c1c1c;"
    "background:#fff;font:1rem/1.5 system-ui,sans-serif;overflow-wrap:anywhere}\n"
    "h1{margin:.5rem 0 0;font-size:1.8rem}\n"
    "h2{margin:2.4rem 0 .6rem;font-size:1.25rem;border-bottom:1px solid #ccc}\n"
    "p,ul{max-width:52rem;margin:.6rem 0}\n"
    "ul{padding-left:1.2rem}\n"
    "header p,figcaption,.notes,small{color:#595959}\n"
    "nav{display:flex;flex-wrap:wrap;gap:.2rem 1rem}\n"
    "a,summary{color:#0062a0}\n"
    ".findings li{margin:.45rem 0}\n"
    ".notes,figcaption{font-size:.85rem}\n"
    "details{margin:.9rem 0}\n"
    "summary{cursor:pointer;font-weight:600}small{font-weight:400;white-space:nowrap}\n"
    ".scroll{overflow-x:auto;margin:.4rem 0}\n"
    "table{border-collapse:collapse;font-size:.875rem;font-variant-numeric:tabular-nums;"
    "border-block:1.5px solid #444;overflow-wrap:normal}\n"
    "th,td{padding:.18rem .55rem;text-align:right;white-space:nowrap;vertical-align:baseline}\n"
    "th{border-bottom:1px solid #444;white-space:normal;vertical-align:bottom}\n"
    "th button{all:unset;cursor:pointer}\n"
    "th button:focus-visible{outline:2px solid #0062a0}\n"
    "th[aria-sort=ascending] button::after{content:\"\\a0\\25B2\"}\n"
    "th[aria-sort=descending] button::after{content:\"\\a0\\25BC\"}\n"
    ".t,.v,.long{text-align:left}\n"
    ".long{white-space:normal;min-width:16rem;overflow-wrap:anywhere}\n"
    ".v{position:sticky;left:0;background:#fff}\n"
    ".pairs td{white-space:normal;min-width:7rem;overflow-wrap:anywhere}\n"
    "@media(min-width:64rem){td.t:last-child{white-space:normal}}\n"
    "@media(max-width:40rem){table{font-size:.78rem}th,td{padding:.15rem .3rem}}\n"
    "tbody tr:hover td{background:#f1f5f9}\n"
    "table:not(.sorted) .group{border-top:1px solid #ccc}\n"
    ".strong{font-weight:600}.faint{color:#6b6b6b}.bad{color:#b3261e}\n"
    "figure{margin:0}img{display:block;width:100%;height:auto}\n"
    ".charts{display:grid;gap:1.5rem 2rem;margin:1rem 0;"
    "grid-template-columns:repeat(auto-fill,minmax(min(100%,28rem),1fr))}\n"
    ".charts figure{max-width:44rem}\n"
    ".pictures{display:grid;gap:.8rem;grid-template-columns:repeat(auto-fill,minmax(9.5rem,1fr))}\n"
    "@media print{nav{display:none}figure{break-inside:avoid}.scroll{overflow:visible}}\n";

/* Cells with a number sort by it and come first; empty cells stay last in either direction. */
static const char SCRIPT[] =
    "for (const th of document.querySelectorAll('th')) th.onclick = () => {\n"
    "  const table = th.closest('table'), body = table.tBodies[0];\n"
    "  const sign = th.getAttribute('aria-sort') === 'ascending' ? -1 : 1;\n"
    "  const rank = cell => !cell.textContent ? 2 : cell.dataset.v ? 0 : 1;\n"
    "  const rows = [...body.rows].sort((first, second) => {\n"
    "    const a = first.cells[th.cellIndex], b = second.cells[th.cellIndex];\n"
    "    return rank(a) - rank(b) || sign * (rank(a) === 0 ? a.dataset.v - b.dataset.v\n"
    "      : a.textContent.localeCompare(b.textContent, 'en', {numeric: true}));\n"
    "  });\n"
    "  for (const other of th.parentNode.cells) other.removeAttribute('aria-sort');\n"
    "  th.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');\n"
    "  table.classList.add('sorted');\n"
    "  body.append(...rows);\n"
    "};\n";

void html_begin(Text *out, const char *title) {
    text_add(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                  "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                  "<link rel=\"icon\" href=\"data:,\">\n");
    html_add_element(out, "title", title);
    text_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", STYLE);
}

void html_end(Text *out) {
    text_printf(out, "<script>\n%s</script>\n</body>\n</html>\n", SCRIPT);
}

void html_add_text(Text *out, const char *text) {
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;"};
    while (*text) {
        uint32_t code = utf8_take_printable(&text);
        if (code < COUNT_OF(entities) && entities[code])
            text_add(out, entities[code]);
        else
            text_add_code_point(out, code);
    }
}

void html_add_element(Text *out, const char *tag, const char *text) {
    text_printf(out, "<%s>", tag);
    html_add_text(out, text);
    text_printf(out, "</%s>\n", tag);
}

void html_add_list(Text *out, const char *class_name, const Strings *items) {
    if (!items->count)
        return;
    text_printf(out, "<ul class=\"%s\">\n", class_name);
    LIST_EACH (item, *items)
        html_add_element(out, "li", *item);
    text_add(out, "</ul>\n");
}

/* A short variant name stays in view while a wide table scrolls under it. */
static const char *class_of(const Column *column, const char *text) {
    size_t width = text_columns(text);
    if (column->numeric || !width)
        return "";
    if (width <= LONGEST_PINNED_CELL && string_equal(column->heading, "variant"))
        return " class=v";
    return width > LONGEST_UNBROKEN_CELL ? " class=long" : " class=t";
}

static void add_cell(Text *out, const Column *column, const Cell *cell) {
    text_printf(out, "<td%s", class_of(column, cell->text));
    if (isfinite(cell->order))
        text_printf(out, " data-v=%.5g", cell->order);
    text_add_char(out, '>');
    html_add_text(out, cell->text);
    if (cell->interval)
        text_printf(out, " <small>%s</small>", cell->interval);
    text_add(out, "</td>");
}

static void add_row(Text *out, const Table *table, const Row *row) {
    static const char *const tones[] = {
        [ROW_PLAIN] = "", [ROW_STRONG] = "strong", [ROW_FAINT] = "faint", [ROW_BAD] = "bad"};
    if (row->tone != ROW_PLAIN || row->starts_group)
        text_printf(out, "<tr class=\"%s%s\">", row->starts_group ? "group " : "",
                    tones[row->tone]);
    else
        text_add(out, "<tr>");
    for (size_t i = 0; i < table->columns.count; i++)
        add_cell(out, &table->columns.items[i], table_cell(table, row, i));
    text_add(out, "</tr>\n");
}

void html_add_table(Text *out, const Table *table, bool open) {
    text_printf(out, "<details%s>\n<summary>", open ? " open" : "");
    html_add_text(out, table->title);
    text_printf(out, " <small>%zu row%s</small></summary>\n", table->rows.count,
                plural(table->rows.count));
    text_printf(out, "<div class=\"scroll\"><table%s>\n<thead><tr>",
                table->columns.count == 2 ? " class=pairs" : "");
    LIST_EACH (column, table->columns) {
        text_printf(out, "<th%s><button>", class_of(column, column->heading));
        html_add_text(out, column->heading);
        text_add(out, "</button></th>");
    }
    text_add(out, "</tr></thead>\n<tbody>\n");
    for (size_t i = 0; i < table->rows.count && i < MOST_ROWS; i++)
        add_row(out, table, &table->rows.items[i]);
    text_add(out, "</tbody>\n</table></div>\n");
    if (table->rows.count > MOST_ROWS)
        text_printf(out, "<p>These are the first %d rows; summary.csv has every case.</p>\n",
                    MOST_ROWS);
    html_add_list(out, "notes", &table->notes);
    text_add(out, "</details>\n");
}

void html_add_figure(Text *out, const char *media_type, const char *base64, const char *alt,
                     const char *caption) {
    if (!string_is_base64(base64))
        return;
    text_add(out, "<figure><img alt=\"");
    html_add_text(out, alt);
    text_printf(out, "\" src=\"data:%s;base64,%s\">\n", media_type, base64);
    html_add_element(out, "figcaption", caption);
    text_add(out, "</figure>\n");
}
