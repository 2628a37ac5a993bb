import {
  AmbientLight, AnimationClip, AnimationMixer, BoxGeometry, BufferGeometry, CatmullRomCurve3, DataTexture,
  DirectionalLight, ExtrudeGeometry, Fog, InstancedMesh, Line, LineDashedMaterial, Matrix4, Mesh,
  MeshPhongMaterial, MeshStandardMaterial, PerspectiveCamera, PlaneGeometry, PointLight, Raycaster, Scene, Shape,
  SphereGeometry, SpotLight, sRGBEncoding, VectorKeyframeTrack, Vector2, Vector3, WebGLRenderer,
} from 'three'
import { createFakeGl } from './lib/fake-gl.js'
import { workload } from './lib/workload.js'

/** Renders a lit scene, after `change` has altered it, and returns the GL calls. */
function render(frames, change) {
  const { gl, canvas, calls } = createFakeGl()
  const renderer = new WebGLRenderer({ canvas, context: gl })
  renderer.outputEncoding = sRGBEncoding
  renderer.setSize(canvas.width, canvas.height)

  const camera = new PerspectiveCamera(60, canvas.width / canvas.height, 0.1, 100)
  camera.position.set(0, 3, 8)
  camera.lookAt(0, 0, 0)

  const scene = new Scene()
  const sun = new DirectionalLight(0xffffff, 0.8)
  sun.position.set(3, 5, 2)
  const lamp = new PointLight(0xffaa66, 1, 20)
  lamp.position.set(-3, 2, 1)
  const texture = new DataTexture(Uint8Array.from({ length: 64 }, (_, i) => i * 4), 4, 4)
  const floor = new Mesh(new PlaneGeometry(12, 12), new MeshPhongMaterial({ map: texture }))
  floor.rotation.x = -Math.PI / 2
  const ball = new Mesh(new SphereGeometry(1, 16, 12), new MeshStandardMaterial({ color: 0x3366ff, roughness: 0.4 }))
  scene.add(new AmbientLight(0x404040), sun, lamp, floor, ball)

  const box = new BoxGeometry(0.5, 0.5, 0.5)
  const paint = new MeshStandardMaterial({ color: 0xff6633, metalness: 0.3 })
  for (let i = 0; i < 24; i++) {
    const cube = new Mesh(box, paint)
    cube.position.set(Math.cos(i) * 3, i / 12, Math.sin(i) * 3)
    ball.add(cube)
  }

  change({ renderer, scene, camera, sun, floor, ball, box, paint, calls })
  for (let frame = 0; frame < frames; frame++) {
    ball.rotation.y = frame / 10
    renderer.render(scene, camera)
  }
  return calls.join('\n')
}

const variant = (change) => () => render(2, change)

App(workload(() => render(30, () => {}), {
  shadows: variant(({ renderer, sun, floor, ball }) => {
    renderer.shadowMap.enabled = sun.castShadow = ball.castShadow = floor.receiveShadow = true
  }),
  fog: variant(({ scene }) => {
    scene.fog = new Fog(0x8899aa, 2, 20)
  }),
  transparency: variant(({ paint }) => paint.setValues({ transparent: true, opacity: 0.5 })),
  wireframe: variant(({ paint }) => paint.setValues({ wireframe: true })),
  spotlight: variant(({ scene }) => scene.add(new SpotLight(0xffffff, 1, 30, 0.5))),
  instancing: variant(({ scene, box, paint }) => {
    const row = new InstancedMesh(box, paint.clone(), 4)
    for (let i = 0; i < row.count; i++) row.setMatrixAt(i, new Matrix4().makeTranslation(i, 2, 0))
    scene.add(row)
  }),
  line: variant(({ scene }) => {
    const curve = new CatmullRomCurve3([new Vector3(-2, 0, 0), new Vector3(0, 2, 1), new Vector3(2, 0, 0)])
    const line = new Line(new BufferGeometry().setFromPoints(curve.getPoints(20)), new LineDashedMaterial())
    scene.add(line.computeLineDistances())
  }),
  extrude: variant(({ scene, paint }) => {
    const shape = new Shape().moveTo(0, 0).lineTo(1, 0).quadraticCurveTo(1.5, 1, 0, 1)
    scene.add(new Mesh(new ExtrudeGeometry(shape, { depth: 0.4 }), paint))
  }),
  animation: variant(({ ball }) => {
    const track = new VectorKeyframeTrack('.position', [0, 1], [0, 0, 0, 0, 2, 0])
    const mixer = new AnimationMixer(ball)
    mixer.clipAction(new AnimationClip('hop', 1, [track])).play()
    mixer.update(0.5)
  }),
  raycast: variant(({ scene, camera, calls }) => {
    scene.updateMatrixWorld()
    camera.updateMatrixWorld()
    const raycaster = new Raycaster()
    raycaster.setFromCamera(new Vector2(0.01, 0.02), camera)
    calls.push(raycaster.intersectObjects(scene.children).map((hit) => hit.distance.toFixed(3)).join())
  }),
}))
