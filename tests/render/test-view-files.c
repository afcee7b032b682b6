/* Saved views and palettes as files: where they point, what they replace, and what they refuse. */
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>

#include "own-folder.h"
#include "render/saving/saved-palette.h"
#include "render/saving/saved-view.h"
#include "sketch.h"

static LvTrace *trace;

static void put(const char *path, const char *content) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents(path, content, -1, NULL));
}

static char *content_of(const char *path) {
  char *content = NULL;
  g_assert_true(g_file_get_contents(path, &content, NULL, NULL));
  return content;
}

static bool save(const char *path, const char *trace_path, const char *query) {
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_view_set_query(view, query);
  g_autoptr(LvSavedView) saved = lv_saved_view_new(trace, trace_path, NULL, NULL, view, NULL);
  g_autoptr(GError) error = NULL;
  const bool is_saved = lv_saved_view_write(saved, path, &error);
  g_assert_true(is_saved || strstr(error->message, path));
  return is_saved;
}

static void assert_leads_to(const char *view_path, const char *expected) {
  g_autoptr(LvSavedView) saved = lv_saved_view_read(view_path, NULL);
  g_assert_true(lv_saved_view_finds_trace(saved));
  g_autofree char *content = content_of(saved->trace_path);
  g_assert_cmpstr(content, ==, expected);
}

static void test_either_path_finds_the_trace(void) {
  enter_own_folder();
  put("study/runs/a.paje", "first");
  put("study/views/v", "");
  g_assert_true(save("study/views/v", "study/runs/a.paje", ""));
  g_rename("study/views/v", "v");
  assert_leads_to("v", "first");

  put("copy/runs/a.paje", "second");
  put("copy/views/v", "");
  g_rename("v", "copy/views/v");
  assert_leads_to("copy/views/v", "second");
  g_assert_cmpint(symlink("copy/views", "link"), ==, 0);
  assert_leads_to("link/v", "second");

  g_unlink("study/runs/a.paje");
  g_unlink("copy/runs/a.paje");
  g_autoptr(LvSavedView) saved = lv_saved_view_read("copy/views/v", NULL);
  g_assert_false(lv_saved_view_finds_trace(saved));
  g_assert_true(g_str_has_suffix(saved->trace_path, "/study/runs/a.paje"));
  g_unlink("link");
}

static void test_a_full_disk_leaves_the_old_file(void) {
  enter_own_folder();
  g_assert_true(save("v", "a.paje", "old"));
  g_autofree char *old = content_of("v");
  g_autofree char *long_query = g_strnfill(1 << 16, 'x');
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, limit.rlim_max});
  const bool is_saved = save("v", "a.paje", long_query);
  setrlimit(RLIMIT_FSIZE, &limit);
  g_assert_false(is_saved);
  g_autofree char *now = content_of("v");
  g_assert_cmpstr(now, ==, old);
  g_autoptr(GDir) folder = g_dir_open(".", 0, NULL);
  g_assert_cmpstr(g_dir_read_name(folder), ==, "v");
  g_assert_null(g_dir_read_name(folder));
}

static void test_only_its_own_kind_is_replaced(void) {
  enter_own_folder();
  g_autoptr(LvView) view = lv_view_new(trace);
  for (const char **path = (const char *[]){"a.prv", "a.pcf", NULL}; *path; path++) {
    put(*path, "precious");
    g_assert_false(save(*path, "a.prv", ""));
    g_assert_false(lv_saved_palette_write(view, *path, NULL));
    g_autofree char *content = content_of(*path);
    g_assert_cmpstr(content, ==, "precious");
  }
  g_assert_true(save("v", "a.prv", "") && save("v", "a.prv", "again"));
  g_assert_false(lv_saved_palette_write(view, "v", NULL));
}

static void test_palettes(void) {
  enter_own_folder();
  g_autoptr(LvView) view = lv_view_new(trace);
  lv_name_styles_set_color(&view->styles, "a\x01<b>%", 0xff000000);
  lv_view_add_color_rule(view, "x=y*=#A0b0c0", NULL);
  g_assert_true(lv_saved_palette_write(view, "p", NULL));
  g_assert_false(lv_is_saved_view("p"));
  g_autoptr(LvView) other = lv_view_new(trace);
  g_assert_true(lv_saved_palette_read(other, "p", NULL));
  g_assert_true(lv_view_equal(other, view));

  put("p", "<loomview-palette version='1'><color name='a' rgb='#010203'/>"
           "<color name='b' rgb='red'/></loomview-palette>");
  g_assert_false(lv_saved_palette_read(other, "p", NULL));
  g_assert_true(lv_view_equal(other, view));
}

#define VIEW_WITH(body) "<loomview version='1'><trace relative='a'/>\n" body "</loomview>"

static void test_refusals(void) {
  static const char *const cases[][2] = {
      {"", "not a <loomview>"},
      {"<loomview-palette version='1'/>", "not a <loomview>"},
      {"<loomview version='3'><trace/></loomview>", "newer"},
      {"<loomview/>", "version"},
      {"<loomview version='1'/>", "trace"},
      {"<loomview version='1'>\n<trace relative='a'/", "v:2: "},
      {"<!DOCTYPE loomview [<!ENTITY e SYSTEM 'other'>]>" VIEW_WITH("&e;"), "DOCTYPE"},
      {"<!DOCTYPE loomview SYSTEM 'other'>" VIEW_WITH(""), "DOCTYPE"},
      {VIEW_WITH("<time ticks-per-second='0'/>"), "v:2: “ticks-per-second” of <time>"},
      {VIEW_WITH("<time><bookmark name='a' from='5' to='4'/></time>"), "“to”"},
      {VIEW_WITH("<rows height='nan'/>"), "“height”"},
      {VIEW_WITH("<rows height='1,5'/>"), "“height”"},
      {VIEW_WITH("<rows><container level='2' name='a'/></rows>"), "“level”"},
      {VIEW_WITH("<rows><sort by='state'/></rows>"), "“name”"},
      {VIEW_WITH("<states query='%00'/>"), "“query”"},
      {VIEW_WITH("<colors by='chance'/>"), "“by”"},
  };
  enter_own_folder();
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    put("v", cases[i][0]);
    g_autoptr(GError) error = NULL;
    g_assert_null(lv_saved_view_read("v", &error));
    g_assert_cmpstr(strstr(error->message, cases[i][1]) ? cases[i][1] : error->message, ==,
                    cases[i][1]);
    g_assert_null(strchr(error->message, '\n'));
  }
}

static void test_what_is_left_out_is_the_default(void) {
  enter_own_folder();
  put("v", "\xef\xbb\xbf<?xml version='1.0'?>\r\n<!-- mine -->\r\n<loomview\r\nversion='1'>\r\n"
           "<trace relative='a'/><unknown/></loomview>\r\n");
  g_assert_true(lv_is_saved_view("v"));
  g_autoptr(LvSavedView) saved = lv_saved_view_read("v", NULL);
  g_autofree char *mismatch = NULL;
  g_autoptr(LvView) view = lv_named_view_apply(saved->view, trace, &mismatch);
  g_autoptr(LvView) expected = lv_view_new(trace);
  g_assert_true(lv_view_equal(view, expected));
  g_assert_null(mismatch);
  g_assert_false(saved->has_figure);
}

static void test_bookmarks_stay_within_the_limit(void) {
  enter_own_folder();
  put("v", "<loomview version='1'><trace relative='a'/><time>"
           "<bookmark name='all' from='-9223372036854775807' to='9223372036854775807'/>"
           "</time></loomview>");
  g_autoptr(LvSavedView) saved = lv_saved_view_read("v", NULL);
  g_autoptr(LvView) view = lv_named_view_apply(saved->view, trace, NULL);
  g_assert_cmpint(lv_bookmarks_get(view->bookmarks, 0)->from, ==, -LV_TIME_LIMIT);
  g_assert_cmpint(lv_bookmarks_get(view->bookmarks, 0)->to, ==, LV_TIME_LIMIT);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  Sketch sketch = sketch_begin();
  sketch_call(&sketch, sketch_container(&sketch, LV_ROOT, "rank"),
              sketch_value(&sketch, sketch.state_type, "work", 0), 0, 1000);
  trace = sketch_finish(&sketch);
  g_test_add_func("/view-files/either-path", test_either_path_finds_the_trace);
  g_test_add_func("/view-files/full-disk", test_a_full_disk_leaves_the_old_file);
  g_test_add_func("/view-files/own-kind", test_only_its_own_kind_is_replaced);
  g_test_add_func("/view-files/palettes", test_palettes);
  g_test_add_func("/view-files/refusals", test_refusals);
  g_test_add_func("/view-files/defaults", test_what_is_left_out_is_the_default);
  g_test_add_func("/view-files/bookmark-limit", test_bookmarks_stay_within_the_limit);
  const int status = g_test_run();
  lv_trace_unref(trace);
  return status;
}
