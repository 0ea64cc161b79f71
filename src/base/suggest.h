// "Did you mean" hints. kr_nearest_name, in the public header, finds the name.
// "; did you mean 'PREFIXNAME'?", or "" if no name is near. The caller frees it.
#ifndef KR_BASE_SUGGEST_H
#define KR_BASE_SUGGEST_H

char *kr_suggest(const char *word, const char *const *names, const char *prefix);

#endif
