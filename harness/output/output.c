#include "output/output.h"
#include "base/files.h"

#include <inttypes.h>

const OutputFile *output_file(const Output *output, const char *glob) {
    LIST_EACH (file, output->files)
        if (string_equal(file->glob, glob))
            return file;
    return NULL;
}

bool output_suffices(const Output *output, const Variant *variant) {
    LIST_EACH (rule, variant->output.metric_rules) {
        const OutputFile *file = output_file(output, rule->kept_as);
        if (rule_reads_files(rule) && (!file || (rule->regex.text && file->hash && !file->text)))
            return false;
    }
    return !output->cut;
}

static void add_section(Text *text, const char *title, const char *content) {
    if (content && *content)
        text_printf(text, "--- %s ---\n%s%s", title, content,
                    string_ends_with(content, "\n") ? "" : "\n");
}

void output_describe(Text *text, const Output *output) {
    size_t before = text->length;
    add_section(text, "stdout", output->out);
    add_section(text, "stderr", output->err);
    LIST_EACH (file, output->files)
        add_section(text, file->glob, file->text);
    if (text->length == before)
        text_add(text, "(no output)\n");
}

bool text_add_both_ends(Text *text, int fd, uint64_t size, uint64_t part, bool is_ring) {
    Text head SCOPED(text_release) = {0}, tail SCOPED(text_release) = {0};
    fd_read_part(fd, 0, size <= 2 * part ? size : part, &head);
    if (size <= 2 * part) {
        text_add_valid_utf8(text, text_string(&head), head.length);
        return true;
    }
    uint64_t last_part = is_ring ? part : size - part, oldest = is_ring ? size % part : 0;
    fd_read_part(fd, last_part + oldest, part - oldest, &tail);
    fd_read_part(fd, last_part, oldest, &tail);
    size_t head_end = head.length, tail_start = 0;
    while (head_end && head.bytes[head_end - 1] != '\n' && head.bytes[head_end - 1] != '\r')
        head_end--;
    while (tail_start < tail.length && tail.bytes[tail_start] != '\n' &&
           tail.bytes[tail_start] != '\r')
        tail_start++;
    text_add_valid_utf8(text, text_string(&head), head_end);
    text_printf(text, "[about %" PRIu64 " bytes left out]", size - 2 * part);
    text_add_valid_utf8(text, text_string(&tail) + tail_start, tail.length - tail_start);
    return false;
}
