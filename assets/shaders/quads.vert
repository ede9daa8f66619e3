// Flat rectangles in a plane: panels, and the glyphs on them.

layout(location = 0) in vec4 corner;  // in the plane, then in the atlas
layout(location = 1) in vec4 colour;

uniform mat4 clip_from_table;
uniform float plane_z;

out vec2 texel;
flat out vec4 paint;

void main() {
    texel = corner.zw;
    paint = colour;
    gl_Position = clip_from_table * vec4(corner.xy, plane_z, 1.0);
}
