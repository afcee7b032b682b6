#include "tokens.h"

static size_t skip_blanks(const LvChunk *chunk, size_t position, size_t end) {
  while (position < end && (uint8_t)chunk->text[position] <= ' ')
    position++;
  return position;
}

/* There are no escapes, so only a quote mark that a blank follows closes: 'it's' is one token. */
static const char *find_closing_quote(const char *opening, const char *end) {
  const char *quote = opening;
  while ((quote = memchr(quote + 1, *opening, (size_t)(end - quote - 1))))
    if ((uint8_t)quote[1] <= ' ' || (quote[1] == '#' && *opening == '"'))
      return quote;
  return NULL;
}

void paje_split_line(const LvChunk *chunk, size_t position, PajeLine *line) {
  const size_t end = lv_next_bit(chunk->newlines, position);
  line->n_tokens = 0;
  for (position = skip_blanks(chunk, position, end); position < end && chunk->text[position] != '#';
       position = skip_blanks(chunk, position, end)) {
    const char *first = chunk->text + position;
    const char *closing =
        *first == '"' || *first == '\'' ? find_closing_quote(first, chunk->text + end) : NULL;
    LvToken token = {first, 0};
    if (closing) {
      token = (LvToken){first + 1, (size_t)(closing - first - 1)};
      position += token.length + 2;
    } else if (*first == '"') {
      break; /* never closed: the line was cut, and lacks this field */
    } else {
      token.length = lv_next_bit(chunk->separators, position) - position;
      position += token.length;
    }
    line->tokens[MIN(line->n_tokens, PAJE_MOST_FIELDS)] = token;
    line->n_tokens++;
  }
}
