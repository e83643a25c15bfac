// Links PROGRAM.sources, lets `prepare` bind its inputs, draws a triangle, and shows the pixel.
function show(version, prepare) {
  const gl = document.querySelector("canvas").getContext(version, { premultipliedAlpha: false });
  const output = document.querySelector("output");
  try {
    prepare(gl, link(gl));
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    const pixel = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
    output.textContent = `pixel ${pixel.join(" ")}`;
  } catch (error) {
    output.textContent = `error: ${error}`;
  }
}

function link(gl) {
  const program = gl.createProgram();
  for (const [stage, kind] of [["vert", gl.VERTEX_SHADER], ["frag", gl.FRAGMENT_SHADER]]) {
    const shader = gl.createShader(kind);
    gl.shaderSource(shader, PROGRAM.sources[stage]);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw gl.getShaderInfoLog(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw gl.getProgramInfoLog(program);
  gl.useProgram(program);
  return program;
}

function setAttribute(gl, location, rows, floats) {
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(floats), gl.STATIC_DRAW);
  gl.enableVertexAttribArray(location);
  gl.vertexAttribPointer(location, rows, gl.FLOAT, false, 0, 0);
}
