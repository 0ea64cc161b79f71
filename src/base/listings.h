// Folders' listings, read once each, for finding files whose names are in the wrong letter case.
#ifndef KR_BASE_LISTINGS_H
#define KR_BASE_LISTINGS_H

typedef struct kr_listings kr_listings;

kr_listings *kr_listings_create(void);
// Takes NULL.
void kr_listings_destroy(kr_listings *listings);

// Corrects the letter case of each name in the path, in place, as far as its folders exist.
void kr_listings_correct_case(kr_listings *listings, char *path);

#endif
