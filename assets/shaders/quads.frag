in vec2 texel;
flat in vec4 paint;

uniform sampler2D atlas;

out vec4 pixel;

void main() {
    // The bias picks a sharper level, as the headset's lenses blur enough.
    pixel = vec4(paint.rgb, paint.a * texture(atlas, texel, -0.6).r);
}
