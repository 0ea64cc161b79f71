// Writes the scene's nodes, each with the shapes that hang on it.
#ifndef KR_EXPORT_HIERARCHY_H
#define KR_EXPORT_HIERARCHY_H

#include "export/document.h"
#include "export/joints.h"

// A large mesh or cluster that is drawn many times goes into a file of its own, in the materials'
// folder. False, with an error, if a limit is passed.
bool kr_export_write_hierarchy(const kr_export_request *request, const kr_export_joints *joints,
                               kr_document *document);

#endif
