// The OpenGL functions that the renderer calls, found through the context. Objects need not be
// deleted one by one: they go with the context.
#ifndef KR_GL_GL_H
#define KR_GL_GL_H

#include "gl/context.h"
#include "image/picture.h"

#define GL_GLEXT_PROTOTYPES // for their types; nothing is linked
#include <GL/glcorearb.h>

// clang-format off
#define KR_GL_FUNCTIONS(F) \
    F(AttachShader) F(BeginQuery) F(BindBufferBase) F(BindFramebuffer) F(BindTextureUnit) \
    F(BindVertexArray) F(BlendColor) F(BlendEquationSeparate) F(BlendFuncSeparate) \
    F(BlitNamedFramebuffer) F(Clear) F(ClearColor) F(ClearDepth) F(ClipControl) F(ColorMask) \
    F(CompileShader) F(BindSampler) F(CreateSamplers) F(SamplerParameteri) \
    F(DeleteBuffers) F(DisableVertexArrayAttrib) \
    F(CreateBuffers) F(CreateFramebuffers) F(CreateProgram) F(CreateQueries) F(CreateShader) \
    F(CreateTextures) F(CreateVertexArrays) F(DepthFunc) F(DepthMask) F(Disable) \
    F(DrawArraysInstanced) F(DrawElementsInstancedBaseInstance) F(Enable) F(EnableVertexArrayAttrib) F(EndQuery) \
    F(FrontFace) F(GenerateTextureMipmap) F(GetError) F(GetProgramInfoLog) F(GetProgramiv) \
    F(GetQueryObjectuiv) F(GetShaderInfoLog) F(LinkProgram) F(NamedBufferData) \
    F(NamedFramebufferTexture) F(NamedFramebufferTextureLayer) F(PixelStorei) F(ReadPixels) \
    F(ShaderSource) F(TextureParameteri) F(TextureStorage2D) F(TextureStorage2DMultisample) \
    F(TextureStorage3D) F(TextureSubImage2D) F(Uniform4fv) F(UniformMatrix4fv) F(UseProgram) \
    F(VertexArrayAttribBinding) F(VertexArrayAttribFormat) F(VertexArrayBindingDivisor) \
    F(VertexArrayElementBuffer) F(VertexArrayVertexBuffer) F(Viewport)
// clang-format on

typedef struct {
#define KR_GL_DECLARE(name) __typeof__(&gl##name) name; // NOLINT(bugprone-macro-parentheses)
    KR_GL_FUNCTIONS(KR_GL_DECLARE)
#undef KR_GL_DECLARE
} kr_gl;

// An OpenGL 4.5 context has them all.
void kr_gl_load(kr_gl *gl, const kr_gl_context *context);

// Fills `*buffer`, which is created if it is 0.
void kr_gl_upload(const kr_gl *gl, GLuint *buffer, const void *data, size_t size);
// With mipmaps. A decoded one takes the colours for sRGB, and gives light.
GLuint kr_gl_upload_picture(const kr_gl *gl, const kr_picture *picture, bool decoded);
// With one level, and no filtering. `samples` is 1 or more.
GLuint kr_gl_create_target(const kr_gl *gl, GLenum format, int width, int height, int samples);
// `colour` may be 0.
GLuint kr_gl_create_framebuffer(const kr_gl *gl, GLuint colour);
void kr_gl_set_filter(const kr_gl *gl, GLuint texture, GLint shrinking, GLint growing);

#endif
