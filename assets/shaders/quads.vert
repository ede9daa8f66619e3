// Flat rectangles in a plane, one an instance: panels and the glyphs on them.

layout(location = 0) in vec4 rectangle;  // left, bottom, right, top
layout(location = 1) in vec4 in_atlas;
layout(location = 2) in vec4 colour;

uniform mat4 clip_from_table;
uniform float plane_z;

out vec2 texel;
flat out vec4 paint;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    texel = mix(in_atlas.xy, in_atlas.zw, corner);
    paint = colour;
    gl_Position = clip_from_table * vec4(mix(rectangle.xy, rectangle.zw, corner), plane_z, 1.0);
}
