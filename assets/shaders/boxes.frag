// Shadows are traced against the boxes themselves, so they meet a cube exactly where it touches.
// Each is the darkest that any one box casts, so a cube inside another adds nothing and stays unseen.

centroid in vec3 point;
centroid in vec3 on_face;
flat in vec3 normal;
flat in vec4 paint;
flat in int own;

out vec4 pixel;

const vec3 TO_LAMP = normalize(vec3(-0.28, 1.0, -0.12));
const vec3 TO_FILL = normalize(vec3(0.45, 0.2, 1.0));
const float CONTACT_REACH = 0.025;

void main() {
    float shadow = 0.0;
    float contact = 0.0;
    int count = int(counts.x);
    for (int i = 0; i < count; i++) {
        vec3 offset = point - centre_of(i);
        vec3 half_size = half_size_of(i);
        float along = dot(offset, TO_LAMP);
        float clear = 1.5 * dot(half_size, half_size) + 3.0 * CONTACT_REACH * CONTACT_REACH;
        if (i == own || dot(offset, offset) - along * along > clear) continue;

        vec4 back = rotation_of(i) * vec4(-1.0, -1.0, -1.0, 1.0);
        vec3 start = turned(back, offset);
        vec3 pace = 1.0 / (turned(back, TO_LAMP) + 1e-7);
        vec3 enter = -start * pace - half_size * abs(pace);
        vec3 leave = -start * pace + half_size * abs(pace);
        float first = max(max(enter.x, enter.y), max(enter.z, 0.0));
        float last = min(min(leave.x, leave.y), leave.z);
        shadow = max(shadow, smoothstep(0.0, 0.012 + 0.05 * first, last - first));

        if (normal.y > 0.7 && dot(offset, normal) < 0.0) {
            float away = length(max(abs(start) - half_size, 0.0));
            contact = max(contact, 1.0 - min(away / CONTACT_REACH, 1.0));
        }
    }
    float light = 0.56 + 0.06 * normal.y + 0.2 * max(dot(normal, TO_FILL), 0.0);
    light += 0.36 * max(dot(normal, TO_LAMP), 0.0) * (1.0 - 0.85 * shadow);
    light *= 1.0 - 0.3 * contact * contact;

    // A darker rim tells apart faces of one colour, such as the two pieces of a cut.
    vec3 inset = (1.0 - abs(on_face)) * half_size_of(own);
    light *= 0.8 + 0.2 * smoothstep(0.0, 0.004, min(min(inset.x, inset.y), inset.z));
    pixel = vec4(paint.rgb * mix(light, 1.0, paint.a), 1.0);
}
