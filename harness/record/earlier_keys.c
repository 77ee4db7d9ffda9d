/* Release 0.2.0 put threads and ranks on other cores than 0.1.0 had, and added a mark to the key of
 * every case that moved. Today's keys have no mark, so it is taken off. That would make them equal
 * to keys of 0.1.0, so those are retired, unless 0.2.0 used them too and so vouches for them. */
#include "record/inventory.h"

static Hash lookup_key(const Run *run, Hash stored) {
    return hash_string(stored, run->version);
}

Hash key_brought_forward(const Record *record, const Run *run, Hash stored) {
    const Hash *today = record->earlier_keys.count
                            ? hash_index_get(&record->earlier_keys, lookup_key(run, stored))
                            : NULL;
    return today ? *today : stored;
}

static void change_key(Record *record, const Run *run, CaseKey *key, Hash today) {
    if (today == key->whole)
        return;
    Hash *kept = arena_new(&record->arena, Hash);
    *kept = today;
    hash_index_set(&record->earlier_keys, lookup_key(run, key->whole), kept);
    key->whole = today;
}

/* Cases that run the same thing have a chain of keys, in which the mark is on the first. */
static Hash without_mark(const CaseKey *key) {
    Hash plain = key_digest(key), marked = hash_string(plain, "placed anew");
    for (int twin = 0; twin < MAX_VARIANTS && plain != key->whole; twin++) {
        if (marked == key->whole)
            return plain;
        plain = key_of_twin(plain);
        marked = key_of_twin(marked);
    }
    return key->whole;
}

void keys_bring_forward(Inventory *inventory, Record *record) {
    HashIndex vouched SCOPED(hash_index_release) = {0};
    /* The newest come first, so that 0.2.0 has had its say when the runs of 0.1.0 are reached. */
    for (size_t i = inventory->runs.count; i-- > 0;) {
        const Run *run = inventory->runs.items[i]->run;
        LIST_EACH (line, inventory->runs.items[i]->case_lines) {
            CaseKey *key = &line->binding.key;
            if (string_equal(run->version, "0.2.0")) {
                hash_index_add(&vouched, key->whole);
                change_key(record, run, key, without_mark(key));
            } else if (string_equal(run->version, "0.1.0") &&
                       !hash_index_get(&vouched, key->whole)) {
                change_key(record, run, key, hash_string(key->whole, "retired"));
            }
        }
    }
}
