layout(location = 0) in vec3 corner;  // -1 or 1 on each axis
layout(location = 1) in vec3 face;

uniform mat4 clip_from_table;

centroid out vec3 point;
centroid out vec3 on_face;  // from -1 to 1 across the face, and 0 along its normal
flat out vec3 normal;
flat out vec4 paint;
flat out int own;

void main() {
    own = gl_InstanceID;
    point = centre_of(own) + turned(rotation_of(own), corner * half_size_of(own));
    normal = turned(rotation_of(own), face);
    if (own >= int(counts.x)) {
        point = (table_from_controller * vec4(point, 1.0)).xyz;
        normal = mat3(table_from_controller) * normal;
    }
    on_face = corner * (1.0 - abs(face));
    paint = vec4(colour_of(own), glow_of(own));
    gl_Position = clip_from_table * vec4(point, 1.0);
}
