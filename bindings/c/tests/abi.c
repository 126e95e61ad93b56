// What the header promises about nulls, text and ownership. It runs under valgrind.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dhmap.h"

#define S DHMAP_STR
#define NONE DHMAP_NONE
#define GATE "[{ \"$type\": \"boxBrush\", \"name\": \"gate\", \"note\": \"\xf0\x9f\x9a\xaa\", \"gain\": 1 }]"

static int failures;

static void check(int holds, int line, const char *found) {
  if (!holds) fprintf(stderr, "abi.c:%d: %s\n", line, found);
  failures += !holds;
}

static void expect(DhmapReply reply, DhmapStatus status, const char *words, int line) {
  check(reply.status == status && strstr(reply.text, words) && strlen(reply.text) == reply.length, line, reply.text);
  dhmap_reply_free(reply);
}

#define CHECK(condition) check(condition, __LINE__, #condition)
#define EXPECT(call, status, words) expect(call, DHMAP_STATUS_##status, words, __LINE__)
#define IS_NULL(name, call) EXPECT(call, BAD_ARGUMENT, "`" name "` is null")

static void a_null_handle_is_an_error(DhmapMap *map, DhmapEditor *editor) {
  const DhmapStr gate = S("gate"), nothing = S("[]");
  DhmapMap *no_map = map;
  DhmapEditor *no_editor = editor;

  IS_NULL("map", dhmap_map_save(NULL));
  IS_NULL("map", dhmap_map_text(NULL));
  IS_NULL("map", dhmap_map_set_compiled(NULL, map));
  IS_NULL("compiled", dhmap_map_set_compiled(map, NULL));
  IS_NULL("map", dhmap_map_apply(NULL, nothing));
  IS_NULL("map", dhmap_map_patch(NULL, nothing));
  IS_NULL("map", dhmap_map_align(NULL));
  IS_NULL("map", dhmap_map_comment(NULL, S(""), S("leading")));
  IS_NULL("map", dhmap_map_set_comment(NULL, S(""), S("leading"), gate));
  IS_NULL("map", dhmap_map_remove_comment(NULL, S(""), S("leading")));
  IS_NULL("map", dhmap_map_diff(NULL, map));
  IS_NULL("new_map", dhmap_map_diff(map, NULL));
  IS_NULL("map", dhmap_map_diff_all(NULL, map));
  IS_NULL("new_map", dhmap_map_diff_all(map, NULL));
  IS_NULL("map", dhmap_map_check(NULL));
  IS_NULL("map", dhmap_map_get(NULL, NONE, S("")));
  IS_NULL("map", dhmap_map_records(NULL, NONE));
  IS_NULL("map", dhmap_map_record(NULL, gate));
  IS_NULL("map", dhmap_map_record_at(NULL, 0));
  IS_NULL("map", dhmap_map_owners(NULL, NONE));
  IS_NULL("map", dhmap_map_collider(NULL, gate, NONE));
  IS_NULL("map", dhmap_map_effective_collider(NULL, gate, NONE));
  IS_NULL("map", dhmap_editor_new(NULL, &no_editor));

  IS_NULL("editor", dhmap_editor_set_compiled(NULL, map));
  IS_NULL("compiled", dhmap_editor_set_compiled(editor, NULL));
  IS_NULL("editor", dhmap_editor_baseline(NULL, &no_map));
  IS_NULL("editor", dhmap_editor_text(NULL));
  IS_NULL("editor", dhmap_editor_state(NULL));
  IS_NULL("editor", dhmap_editor_records(NULL, NONE));
  IS_NULL("editor", dhmap_editor_record(NULL, gate));
  IS_NULL("editor", dhmap_editor_get(NULL, gate, S("")));
  IS_NULL("editor", dhmap_editor_collider(NULL, gate, NONE));
  IS_NULL("editor", dhmap_editor_effective_collider(NULL, gate, NONE));
  IS_NULL("editor", dhmap_editor_mark(NULL, gate, NONE));
  IS_NULL("editor", dhmap_editor_marks(NULL));
  IS_NULL("editor", dhmap_editor_apply(NULL, nothing));
  IS_NULL("editor", dhmap_editor_begin_group(NULL));
  IS_NULL("editor", dhmap_editor_end_group(NULL));
  IS_NULL("editor", dhmap_editor_name_step(NULL, gate));
  IS_NULL("editor", dhmap_editor_cancel_group(NULL));
  IS_NULL("editor", dhmap_editor_undo(NULL));
  IS_NULL("editor", dhmap_editor_redo(NULL));
  IS_NULL("editor", dhmap_editor_save(NULL));
  IS_NULL("editor", dhmap_editor_save_as(NULL, gate));
  IS_NULL("editor", dhmap_editor_reload(NULL, nothing));
  IS_NULL("editor", dhmap_editor_refresh(NULL));
  IS_NULL("editor", dhmap_editor_conflicts(NULL));
  IS_NULL("editor", dhmap_editor_settle(NULL, gate, NONE, S("ours")));
  IS_NULL("merge", dhmap_merge_text(NULL));
  IS_NULL("merge", dhmap_merge_state(NULL));
  IS_NULL("merge", dhmap_merge_settle(NULL, 0, S("ours")));
  IS_NULL("merge", dhmap_merge_settle_all(NULL, S("ours")));
  CHECK(no_map == NULL && no_editor == NULL);

  IS_NULL("out", dhmap_map_parse(nothing, NONE, NONE, NULL));
  IS_NULL("out", dhmap_map_open(gate, NONE, NONE, NULL));
  IS_NULL("out", dhmap_editor_new(map, NULL));
  IS_NULL("out", dhmap_editor_open(gate, NONE, NONE, NULL));
  IS_NULL("out", dhmap_editor_baseline(editor, NULL));
  IS_NULL("out", dhmap_merge_new(nothing, nothing, nothing, NONE, NONE, NULL));

  dhmap_map_free(NULL);
  dhmap_editor_free(NULL);
  dhmap_merge_free(NULL);
  dhmap_reply_free((DhmapReply){0});
}

static void null_text_is_an_error(DhmapMap *map, DhmapEditor *editor) {
  DhmapMap *no_map;
  DhmapEditor *no_editor;

  IS_NULL("path", dhmap_settings_find(NONE));
  IS_NULL("text", dhmap_map_parse((DhmapStr){NULL, 5}, NONE, NONE, &no_map));
  IS_NULL("path", dhmap_map_open(NONE, NONE, NONE, &no_map));
  IS_NULL("edits", dhmap_map_apply(map, NONE));
  IS_NULL("patch", dhmap_map_patch(map, NONE));
  IS_NULL("pointer", dhmap_map_get(map, NONE, NONE));
  IS_NULL("pointer", dhmap_map_comment(map, NONE, S("leading")));
  IS_NULL("place", dhmap_map_remove_comment(map, S(""), NONE));
  IS_NULL("text", dhmap_map_set_comment(map, S(""), S("leading"), NONE));
  IS_NULL("record", dhmap_map_record(map, NONE));
  IS_NULL("owner", dhmap_map_collider(map, NONE, NONE));
  IS_NULL("path", dhmap_editor_open(NONE, NONE, NONE, &no_editor));
  IS_NULL("record", dhmap_editor_get(editor, NONE, S("")));
  IS_NULL("edits", dhmap_editor_apply(editor, NONE));
  IS_NULL("path", dhmap_editor_save_as(editor, NONE));
  IS_NULL("text", dhmap_editor_reload(editor, NONE));
  IS_NULL("side", dhmap_editor_settle(editor, S("gate"), NONE, NONE));
}

static void each_fault_has_its_status(DhmapMap *map) {
  DhmapMap *no_map = map;

  EXPECT(dhmap_map_parse(S("[\"\xe4\"]"), NONE, NONE, &no_map), BAD_ARGUMENT, "`text` is not UTF-8 at byte 2");
  EXPECT(dhmap_map_parse((DhmapStr){"[]", (size_t)-1}, NONE, NONE, &no_map), BAD_ARGUMENT, "negative length");
  EXPECT(dhmap_map_parse(S("[]"), S("neat"), NONE, &no_map), BAD_ARGUMENT, "one of: native, aligned");
  EXPECT(dhmap_map_parse(S("[]"), NONE, S("{ \"idKey\": 1 }"), &no_map), MALFORMED, "\"wrong-type\"");
  EXPECT(dhmap_map_parse(S("[1 2]"), NONE, NONE, &no_map), REFUSED, "\"syntax\"");
  EXPECT(dhmap_map_parse(S("[]\0"), NONE, NONE, &no_map), REFUSED, "\"severity\":\"error\"");
  EXPECT(dhmap_map_parse(S(""), NONE, NONE, &no_map), REFUSED, "\"empty-file\"");
  EXPECT(dhmap_map_open(S("no\0such"), NONE, NONE, &no_map), REFUSED, "\"io\"");
  CHECK(no_map == NULL);

  EXPECT(dhmap_map_save(map), BAD_ARGUMENT, "not opened from a file");
  EXPECT(dhmap_map_records(map, S("{")), MALFORMED, "\"line\":1");
  EXPECT(dhmap_map_apply(map, S("{ \"op\": \"disable\" }")), MALFORMED, "\"missing-field\"");
  EXPECT(dhmap_map_apply(map, S("{ \"op\": \"disable\", \"owner\": \"gat\" }")), REFUSED, "\"unknown-owner\"");
  EXPECT(dhmap_map_comment(map, S("/0"), S("above")), BAD_ARGUMENT, "one of: leading, trailing");
  EXPECT(dhmap_map_set_comment(map, S("/9"), S("leading"), S("lost")), REFUSED, "\"not-found\"");
  EXPECT(dhmap_map_record_at(map, (size_t)-1), OK, "null");
  EXPECT(dhmap_map_text(map), OK, GATE);
}

static void one_map_can_be_both_arguments(DhmapMap *map) {
  EXPECT(dhmap_map_set_compiled(map, map), OK, "");
  EXPECT(dhmap_map_diff(map, map), OK, "\"owners\":[]");
  EXPECT(dhmap_map_diff_all(map, map), OK, "[]");
}

static void edits_count_in_bytes_and_in_utf16(DhmapMap *map) {
  const DhmapStr patch = S("{ \"op\": \"replace\", \"path\": \"/0/gain\", \"value\": 2 }");
  EXPECT(dhmap_map_patch(map, patch), OK,
         "{\"textEdits\":[{\"start\":64,\"end\":65,\"text\":\"2\"}],\"droppedComments\":[],\"warnings\":[],"
         "\"utf16Edits\":[{\"start\":62,\"end\":63,\"text\":\"2\"}]}");
}

static void comments_are_read_written_and_removed(void) {
  const DhmapStr fog = S("/fog"), leading = S("leading"), trailing = S("trailing");
  DhmapMap *map;
  EXPECT(dhmap_map_parse(S("{\n  \"fog\": 1 // thin\n}"), NONE, NONE, &map), OK, "");
  EXPECT(dhmap_map_comment(map, fog, trailing), OK, "\"thin\"");
  EXPECT(dhmap_map_comment(map, fog, leading), OK, "null");
  EXPECT(dhmap_map_set_comment(map, fog, leading, S("*/ one\ntwo")), OK, "\"utf16Edits\":[{");
  EXPECT(dhmap_map_remove_comment(map, fog, trailing), OK, "\"utf16Edits\":[{");
  EXPECT(dhmap_map_text(map), OK, "{\n  // */ one\n  // two\n  \"fog\": 1\n}");
  dhmap_map_free(map);
}

static void a_table_is_aligned(void) {
  DhmapMap *map;
  EXPECT(dhmap_map_parse(S("[\n[1,   2],\n[3456, 7]\n]"), NONE, NONE, &map), OK, "");
  EXPECT(dhmap_map_align(map), OK, "\"utf16Edits\":[{");
  EXPECT(dhmap_map_text(map), OK, "[\n[1,    2],\n[3456, 7]\n]");
  dhmap_map_free(map);
}

static void a_diff_goes_from_the_first_map_to_the_second(void) {
  DhmapMap *old_map, *new_map;
  EXPECT(dhmap_map_parse(S(GATE), NONE, NONE, &old_map), OK, "");
  EXPECT(dhmap_map_parse(S(GATE), NONE, NONE, &new_map), OK, "");
  EXPECT(dhmap_map_apply(new_map, S("{ \"op\": \"disable\", \"owner\": \"gate\" }")), OK, "");
  EXPECT(dhmap_map_diff(old_map, new_map), OK, "\"edits\":[{\"op\":\"set\",\"owner\":\"gate\",\"state\":\"off\"}]");
  EXPECT(dhmap_map_diff_all(old_map, new_map), OK, "\"fields\":[{\"change\":\"added\",\"label\":\"components\"");
  dhmap_map_free(old_map);
  dhmap_map_free(new_map);
}

static void an_empty_base_is_not_a_null_one(void) {
  DhmapMerge *merge;
  IS_NULL("base", dhmap_merge_new(NONE, S("1"), S("2"), NONE, NONE, &merge));
  EXPECT(dhmap_merge_new(S(""), S("{ \"a\": 1 }"), S("{ \"a\": 2 }"), NONE, NONE, &merge), OK, "");
  EXPECT(dhmap_merge_state(merge), OK, "\"clean\":false");
  EXPECT(dhmap_merge_settle(merge, 0, S("mine")), BAD_ARGUMENT, "one of: ours, theirs");
  EXPECT(dhmap_merge_settle(merge, 0, S("theirs")), OK, "");
  EXPECT(dhmap_merge_text(merge), OK, "{ \"a\": 2 }");
  dhmap_merge_free(merge);
}

// The text has no NUL, and is freed at once: valgrind sees a read past it, or a later one.
static DhmapMap *parse_lent_text(void) {
  DhmapMap *map;
  size_t length = strlen(GATE);
  char *text = memcpy(malloc(length), GATE, length);
  EXPECT(dhmap_map_parse((DhmapStr){text, length}, NONE, NONE, &map), OK, "");
  free(text);
  return map;
}

int main(void) {
  DhmapMap *map = parse_lent_text();
  DhmapEditor *editor;
  EXPECT(dhmap_editor_new(map, &editor), OK, "");

  a_null_handle_is_an_error(map, editor);
  null_text_is_an_error(map, editor);
  each_fault_has_its_status(map);
  one_map_can_be_both_arguments(map);
  edits_count_in_bytes_and_in_utf16(map);
  comments_are_read_written_and_removed();
  a_table_is_aligned();
  a_diff_goes_from_the_first_map_to_the_second();
  an_empty_base_is_not_a_null_one();

  // An editor outlives its map, and a reply its editor.
  dhmap_map_free(map);
  DhmapReply text = dhmap_editor_text(editor);
  dhmap_editor_free(editor);
  EXPECT(text, OK, GATE);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
