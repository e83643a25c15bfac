// The shape of the land. Both tessellation stages get a copy, with one binding for the map.

uniform sampler2D heightMap;

float heightAt(vec2 ground) { return textureLod(heightMap, ground, 0.0).r; }

vec3 normalAt(vec2 ground) {
  const vec2 kStep = vec2(1.0 / 256.0, 0.0);
  return vec3(heightAt(ground - kStep.xy) - heightAt(ground + kStep.xy), 2.0 * kStep.x,
              heightAt(ground - kStep.yx) - heightAt(ground + kStep.yx));
}
