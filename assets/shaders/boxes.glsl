// The frame's boxes, for both stages. The scene's come first, then the controller's.

layout(std140) uniform Frame {
    mat4 table_from_controller;
    vec4 counts;     // x: how many boxes belong to the scene
    vec4 rows[320];  // four a box: its ten numbers, its colour, and whether it glows
};

vec3 centre_of(int i) { return rows[4 * i].xyz; }
vec4 rotation_of(int i) { return vec4(rows[4 * i].w, rows[4 * i + 1].xyz); }
vec3 half_size_of(int i) { return 0.5 * vec3(rows[4 * i + 1].w, rows[4 * i + 2].xy); }
vec3 colour_of(int i) { return vec3(rows[4 * i + 2].zw, rows[4 * i + 3].x) / 255.0; }
float glow_of(int i) { return rows[4 * i + 3].y; }

vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
