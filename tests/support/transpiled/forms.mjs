// The forms of syntax that grow when the tools turn them into ES5.

const FORMS = [
  'f(a=>g(a))', 'f(a=>{g(a);h()})', 'f(()=>this.a)', 'f(()=>arguments[0])', 'f({foo(){g()}})', 'f({p})', 'f(function(a=1){g(a)})',
  'f(function(a=1,b){g(a,b)})', 'f(function(...a){g(a)})', 'f(function(b,...a){g(a,b)})', 'const {aaa,bbb}=g();f(aaa,bbb,aaa,bbb)',
  'const {aaa,bbb,ccc,ddd}=g();f(aaa,bbb,aaa,bbb,ccc,ddd,ccc,ddd)', 'const {aaa}=this.data.list;f(aaa,aaa)',
  'const {aaa=1,bbb=2}=g();f(aaa,bbb,aaa,bbb)', 'f(function({aaa,bbb}){g(aaa,bbb)})', 'const [a,b]=g();f(a,b,a,b)',
  'const [a,b,c,d]=g();f(a,b,a,b,c,d,c,d)', 'const {aaa,...b}=g();f(aaa,b,aaa,b)', '({a:p.x,b:p.y}=g())', '[p.a,p.b]=g()', 'f([...p])',
  'f([1,...p,2])', 'f(...p)', 'p.q.m(1,...p)', 'new F(...p)', 'f({...p})', 'f({a:1,...p,b:2})', 'f({[p]:1})', 'f({[p]:1,aaa:2,bbb:3})',
  'f({get [p](){return 1}})', 'f(`a${p}b`)', 'f(`${p}a${p}b${p}`)', 'f(`a\nb\nc`)', 'f(g`abc${p}def`)', 'for(const a of p)g(a)',
  'for(let i=0;i<3;i++){g(()=>i)}', 'for(let i=0;i<3;i++){if(h())continue;if(k())break;if(l())return 1;g(()=>i)}', 'f(p?.a)', 'f(p.q?.a?.b)',
  'f(p.q.m?.())', 'f(p.a??1)', 'p.a??=1', 'f(p**2)', 'try{f()}catch{}', 'f(typeof p)', 'f(typeof G)', 'f(async function(){g()})',
  'f(async()=>{g()})', 'f({async foo(){g(this)}})', 'async function foo(a){g(a)}f(foo,foo)', 'f(async function(a,b){g(a,b)})',
  'const foo=async(a)=>{g(a)};f(foo,foo)', 'f(async function(){await g()})', 'f(async function(){await g();await h();await k()})',
  'f(async function(){const a=await g();h(a,a)})', 'f(async function(){p.m(1,p.x,await g())})', 'f(async function(){if(p){await g()}h()})',
  'f(async function(){if(p){await g()}else{k()}h()})', 'f(async function(){return g()})', 'f(async function(){if(p)return;h()})',
  'f(async function(){try{await g()}catch(e){h(e)}})', 'f(async function(){try{await g()}catch(e){h(e)}finally{k()}})',
  'f(async function(){for(let i=0;i<3;i++){await g(i)}})', 'f(async function(){for(const i of p){await g(i)}})',
  'f(async function(){for(const i in p){await g(i)}})', 'f(async function(){switch(p){case 1:await g();break;case 2:h();break;default:k()}})',
  'f(async function(){h(p&&await g())})', 'f(async function(){h(p?await g():1)})', 'f(async function(){const a=g(),b=g(),c=g();h(a,b,c,a,b,c)})',
  'f(async function(){for(let i=0;i<3;i++){await g(()=>i)}})', 'f(function*(){g()})', 'f(function*(){yield g()})', 'f(function*(){yield* g()})',
  'f(async function*(){yield g()})', 'f(async function(){for await(const a of p)g(a)})', 'f(class{})', 'f(class{constructor(){g()}})',
  'f(class{foo(){g()}})', 'f(class{foo(){g()}bar(){g()}get baz(){return 1}})', 'f(class{async foo(){g()}})', 'f(class extends F{})',
  'f(class extends F{constructor(){super();g(this)}})', 'f(class extends F{foo(){super.foo()}})', 'f(class extends Error{})',
  'f(class{aaa=1;bbb=2})', 'f(class{static aaa=1})', 'f(class{#aaa=1})', 'f(class{#aaa=1;bbb=this.#aaa})', 'f(class{#aaa(){g()}})',
  'f(class{static{g()}})', 'f({foo(){super.foo()}})', 'f(function(){g(new.target)})', 'f(@d class{})', 'f(class{@d foo(){}})', 'f(class{@d foo=1})',
  'f(/./u)', 'f(/[^a]\\S/u)', 'f(/\\p{L}/u)', 'f(/./s)', 'f(/(?<abc>a)/)', 'f(/a/y)', 'f(function(){"worklet";g(p)})',
  'if(p){function a(){g()}f(a,a)}', 'f({aaa:1,aaa:2,bbb:3,ccc:4})', 'f(()=>{"worklet";g(p)})',
]

/** An app with a script for each form, which holds little else. */
export function formsApp() {
  const script = form => `let newer\n${Array.from({ length: 20 }, (_, n) => `exports.x${n} = function (p) { ${form} }\n`).join('')}`
  const scripts = FORMS.map((form, n) => [`forms/${n}.js`, script(form)])
  return { 'app.js': `${scripts.map(([name]) => `require('./${name}')\n`).join('')}App({})`, ...Object.fromEntries(scripts) }
}
