// A level editor's loop in C: toggle, drag, save, undo, and a conflict.
//
// The program holds the text itself. dhmap_editor_open would edit a file instead.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "dhmap.h"

#define MAP(gate_state)                                                                        \
  "[\n"                                                                                        \
  "  { \"$type\": \"boxBrush\", \"name\": \"gate\", \"components\": [\n"                       \
  "    { \"$type\": \"dh.collider\", \"state\": \"" gate_state "\" } ] },  // opens at dawn\n" \
  "  { \"$type\": \"object\", \"name\": \"buoy\", \"components\": [\n"                         \
  "    { \"$type\": \"dh.collider\", \"shapes\": [\n"                                          \
  "      { \"type\": \"sphere\", \"center\": [0, 0, 0], \"radius\": 0.750 } ] } ] }\n"         \
  "]\n"

// Prints a reply and frees it. The program ends if the status is another.
static void expect(DhmapStatus status, const char *step, DhmapReply reply) {
  printf("%s: %s\n", step, reply.text);
  int is_expected = reply.status == status;
  dhmap_reply_free(reply);
  if (!is_expected) exit(EXIT_FAILURE);
}

// The radius is text, since printf would write 0,4 in a German locale.
static DhmapReply drag(DhmapEditor *editor, const char *radius) {
  char edit[200];
  snprintf(edit, sizeof edit,
           "{ \"op\": \"set\", \"owner\": \"buoy\", \"shapes\": "
           "[{ \"type\": \"sphere\", \"center\": [0, 0, 0], \"radius\": %s }] }",
           radius);
  return dhmap_editor_apply(editor, (DhmapStr){edit, strlen(edit)});
}

int main(void) {
  const DhmapStr toggle = DHMAP_STR("{ \"op\": \"disable\", \"owner\": \"gate\" }");
  const DhmapStatus ok = DHMAP_STATUS_OK;
  DhmapMap *map;
  DhmapEditor *editor;

  expect(ok, "parse", dhmap_map_parse(DHMAP_STR(MAP("trigger")), DHMAP_NONE, DHMAP_NONE, &map));
  expect(ok, "open", dhmap_editor_new(map, &editor));
  dhmap_map_free(map);

  expect(ok, "toggle", dhmap_editor_apply(editor, toggle));
  expect(ok, "grab", dhmap_editor_begin_group(editor));
  expect(ok, "drag", drag(editor, "0.4"));
  expect(DHMAP_STATUS_MALFORMED, "drag too far", drag(editor, "0"));
  expect(ok, "drag", drag(editor, "1.25"));
  expect(ok, "release", dhmap_editor_end_group(editor));
  expect(ok, "marks", dhmap_editor_marks(editor));
  expect(ok, "save", dhmap_editor_save(editor));

  expect(ok, "undo", dhmap_editor_undo(editor));
  expect(ok, "undo", dhmap_editor_undo(editor));
  expect(ok, "save", dhmap_editor_save(editor));
  DhmapReply text = dhmap_editor_text(editor);
  int is_restored = strcmp(text.text, MAP("trigger")) == 0;
  dhmap_reply_free(text);

  expect(ok, "toggle", dhmap_editor_apply(editor, toggle));
  expect(ok, "pull", dhmap_editor_reload(editor, DHMAP_STR(MAP("solid"))));
  expect(DHMAP_STATUS_REFUSED, "save", dhmap_editor_save(editor));
  expect(ok, "conflicts", dhmap_editor_conflicts(editor));
  expect(ok, "settle", dhmap_editor_settle(editor, DHMAP_STR("gate"), DHMAP_NONE, DHMAP_STR("ours")));
  expect(ok, "save", dhmap_editor_save(editor));
  expect(ok, "text", dhmap_editor_text(editor));

  dhmap_editor_free(editor);
  return is_restored ? EXIT_SUCCESS : EXIT_FAILURE;
}
