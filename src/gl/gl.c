#include "gl/gl.h"

#include "base/memory.h"
#include "math/vector.h"

#include <string.h>

void kr_gl_load(kr_gl *gl, const kr_gl_context *context) {
#define FIND(name) gl->name = (__typeof__(gl->name))context->find("gl" #name);
    KR_GL_FUNCTIONS(FIND)
#undef FIND
}

void kr_gl_upload(const kr_gl *gl, GLuint *buffer, const void *data, size_t size) {
    if (!*buffer) {
        gl->CreateBuffers(1, buffer);
    }
    gl->NamedBufferData(*buffer, (GLsizeiptr)size, data, GL_STATIC_DRAW);
}

GLuint kr_gl_create_target(const kr_gl *gl, GLenum format, int width, int height, int samples) {
    GLuint texture = 0;
    gl->CreateTextures(samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, 1, &texture);
    if (samples > 1) {
        gl->TextureStorage2DMultisample(texture, samples, format, width, height, GL_TRUE);
    } else {
        gl->TextureStorage2D(texture, 1, format, width, height);
        kr_gl_set_filter(gl, texture, GL_NEAREST, GL_NEAREST);
    }
    return texture;
}

void kr_gl_set_filter(const kr_gl *gl, GLuint texture, GLint shrinking, GLint growing) {
    gl->TextureParameteri(texture, GL_TEXTURE_MIN_FILTER, shrinking);
    gl->TextureParameteri(texture, GL_TEXTURE_MAG_FILTER, growing);
}

GLuint kr_gl_create_framebuffer(const kr_gl *gl, GLuint colour) {
    GLuint framebuffer = 0;
    gl->CreateFramebuffers(1, &framebuffer);
    gl->NamedFramebufferTexture(framebuffer, GL_COLOR_ATTACHMENT0, colour, 0);
    return framebuffer;
}

// The caller frees them.
static uint8_t *interleave_alpha(const kr_picture *picture) {
    uint8_t *rgba = KR_NEW(uint8_t, 4 * kr_picture_pixel_count(picture));
    for (size_t i = 0; i < kr_picture_pixel_count(picture); i++) {
        memcpy(&rgba[4 * i], &picture->pixels[3 * i], 3);
        rgba[4 * i + 3] = picture->alpha[i];
    }
    return rgba;
}

GLuint kr_gl_upload_picture(const kr_gl *gl, const kr_picture *picture, bool decoded) {
    GLuint texture = 0;
    GLsizei levels = 1 + ilogb(kr_max(picture->width, picture->height));
    gl->CreateTextures(GL_TEXTURE_2D, 1, &texture);
    gl->TextureStorage2D(texture, levels, decoded ? GL_SRGB8_ALPHA8 : GL_RGBA8, picture->width,
                         picture->height);
    gl->PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    uint8_t *rgba = picture->alpha ? interleave_alpha(picture) : NULL;
    gl->TextureSubImage2D(texture, 0, 0, 0, picture->width, picture->height,
                          rgba ? GL_RGBA : GL_RGB, GL_UNSIGNED_BYTE, rgba ? rgba : picture->pixels);
    free(rgba);
    gl->GenerateTextureMipmap(texture);
    kr_gl_set_filter(gl, texture, GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR);
    return texture;
}
