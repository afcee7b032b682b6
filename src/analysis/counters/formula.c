#include "analysis/counters/formula.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/names.h"
#include "analysis/usage.h"

/* Of operators and parentheses that wait, and so of the operands that do. */
#define MAX_NESTING 100

/* Besides the characters of the four operators. */
enum {
  NUMBER = 'n',
  COUNTER = 'c',
  TIME = 't',
  NEGATION = '~'
};

/* In postfix order. */
typedef struct {
  char kind;
  guint name;
  double number;
} Step;

typedef struct {
  const char *text;
  const char *at;
  LvFormula *formula;
  char waiting[MAX_NESTING];
  size_t n_waiting;
  GError **error;
} Parser;

static bool refuse(const Parser *parser, const char *reason) {
  g_autofree char *text = lv_name_dup_printable(parser->text);
  g_autofree char *rest = lv_name_dup_printable(parser->at);
  if (*rest == '\0')
    lv_usage_error(parser->error, _("The formula “%s” is incomplete. %s"), text, reason);
  else
    lv_usage_error(parser->error, _("The formula “%s” is wrong at “%s”. %s"), text, rest, reason);
  return false;
}

static void emit(const Parser *parser, Step step) {
  g_array_append_val(parser->formula->steps, step);
}

static int precedence(char kind) {
  if (kind == '(')
    return 0;
  return kind == NEGATION ? 3 : 1 + (kind == '*' || kind == '/');
}

static void emit_waiting(Parser *parser, int least) {
  while (parser->n_waiting > 0 && precedence(parser->waiting[parser->n_waiting - 1]) >= least)
    emit(parser, (Step){.kind = parser->waiting[--parser->n_waiting]});
}

static bool hold(Parser *parser, char kind) {
  if (parser->n_waiting == MAX_NESTING)
    return refuse(parser, _("It is too long."));
  parser->waiting[parser->n_waiting++] = kind;
  parser->at++;
  return true;
}

static bool emit_counter(Parser *parser, const char *start, size_t length) {
  GPtrArray *names = parser->formula->names;
  g_autofree char *name = g_strndup(start, length);
  guint index = names->len;
  if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index)) {
    if (names->len == LV_FORMULA_MAX_NAMES)
      return refuse(parser, _("It is too long."));
    g_ptr_array_add(names, g_steal_pointer(&name));
  }
  emit(parser, (Step){.kind = COUNTER, .name = index});
  return true;
}

static bool read_quoted(Parser *parser) {
  const char *start = parser->at + 1;
  const char *end = strchr(start, *parser->at);
  if (!end)
    return refuse(parser, _("A quotation mark is not closed."));
  if (!emit_counter(parser, start, (size_t)(end - start)))
    return false;
  parser->at = end + 1;
  return true;
}

static bool read_word(Parser *parser) {
  size_t length = 0;
  while (g_ascii_isalnum(parser->at[length]) ||
         (parser->at[length] != '\0' && strchr("_:.", parser->at[length])))
    length++;
  if (length == strlen("time") && g_str_has_prefix(parser->at, "time"))
    emit(parser, (Step){.kind = TIME});
  else if (!emit_counter(parser, parser->at, length))
    return false;
  parser->at += length;
  return true;
}

static void skip_blanks(Parser *parser) {
  while (g_ascii_isspace(*parser->at))
    parser->at++;
}

/* With the signs and parentheses before it. */
static bool read_operand(Parser *parser) {
  for (skip_blanks(parser); *parser->at == '(' || *parser->at == '-'; skip_blanks(parser))
    if (!hold(parser, *parser->at == '(' ? '(' : NEGATION))
      return false;
  const char first = *parser->at;
  if (first == '"' || first == '\'')
    return read_quoted(parser);
  if (g_ascii_isalpha(first) || first == '_')
    return read_word(parser);
  char *end = NULL;
  const double number = g_ascii_strtod(parser->at, &end);
  if (end == parser->at || !isfinite(number))
    return refuse(parser, _("A counter, a number or “time” is expected."));
  emit(parser, (Step){.kind = NUMBER, .number = number});
  parser->at = end;
  return true;
}

static bool read_closings(Parser *parser) {
  for (skip_blanks(parser); *parser->at == ')'; skip_blanks(parser)) {
    emit_waiting(parser, 1);
    if (parser->n_waiting == 0)
      return refuse(parser, _("The parentheses do not match."));
    parser->n_waiting--;
    parser->at++;
  }
  return true;
}

static bool read_all(Parser *parser) {
  while (read_operand(parser) && read_closings(parser)) {
    const char kind = *parser->at;
    if (kind == '\0') {
      emit_waiting(parser, 1);
      if (parser->n_waiting > 0)
        return refuse(parser, _("The parentheses do not match."));
      return parser->formula->names->len > 0 || refuse(parser, _("It names no counter."));
    }
    if (!strchr("+-*/", kind))
      return refuse(parser,
                    _("One of + - * / is expected. Put a name with other signs in quotes."));
    emit_waiting(parser, precedence(kind));
    if (!hold(parser, kind))
      break;
  }
  return false;
}

LvFormula *lv_formula_parse(const char *text, GError **error) {
  g_autoptr(LvFormula) formula = g_new(LvFormula, 1);
  formula->names = g_ptr_array_new_with_free_func(g_free);
  formula->steps = g_array_new(FALSE, FALSE, sizeof(Step));
  Parser parser = {.text = text, .at = text, .formula = formula, .error = error};
  return read_all(&parser) ? g_steal_pointer(&formula) : NULL;
}

void lv_formula_free(LvFormula *formula) {
  g_ptr_array_unref(formula->names);
  g_array_unref(formula->steps);
  g_free(formula);
}

static double apply(char kind, double a, double b) {
  if (kind == '+' || kind == '-')
    return kind == '+' ? a + b : a - b;
  return kind == '*' ? a * b : a / b;
}

double lv_formula_evaluate(const LvFormula *formula, const double *amounts, double seconds) {
  double below[MAX_NESTING + 1];
  size_t n_below = 0;
  double top = 0;
  for (guint i = 0; i < formula->steps->len && isfinite(top); i++) {
    const Step *step = &g_array_index(formula->steps, Step, i);
    if (step->kind == NEGATION) {
      top = -top;
    } else if (step->kind == NUMBER || step->kind == COUNTER || step->kind == TIME) {
      below[n_below++] = top;
      top = step->kind == COUNTER ? amounts[step->name] : step->number;
      top = step->kind == TIME ? seconds : top;
    } else if (n_below > 0) {
      top = apply(step->kind, below[--n_below], top);
    }
  }
  return isfinite(top) ? top + 0.0 : NAN;
}
