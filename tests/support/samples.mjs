// How each sample of fixtures/frameworks is built and watched: Node's arguments, the variables, and where the app appears.

export const UNI_CLI = '../node_modules/@dcloudio/vite-plugin-uni/bin/uni.js'
export const UNI = {
  name: 'uni',
  build: [UNI_CLI, 'build', '-p', 'mp-weixin', '--sourcemap'],
  out: 'dist/build/mp-weixin',
  watch: [UNI_CLI, '-p', 'mp-weixin'],
  watchOut: 'dist/dev/mp-weixin',
}

const VUE_CLI = ['../node_modules/@vue/cli-service/bin/vue-cli-service.js', 'uni-build']
export const UNI_VUE2 = {
  name: 'uni-vue2',
  env: { UNI_PLATFORM: 'mp-weixin', NODE_ENV: 'production' },
  watchEnv: { UNI_PLATFORM: 'mp-weixin', NODE_ENV: 'development' },
  build: [...VUE_CLI, '--sourcemap'],
  out: 'dist/build/mp-weixin',
  watch: [...VUE_CLI, '--watch'],
  watchOut: 'dist/dev/mp-weixin',
}

export const taro = type => ['../node_modules/@tarojs/cli/bin/taro', 'build', '--type', type, '--no-check']
export const taroWith = compiler => ({ name: 'taro', env: { COMPILER: compiler }, build: taro('weapp'), watch: [...taro('weapp'), '--watch'], out: 'dist' })

export const MPX = { name: 'mpx', build: ['build.js'], watch: ['build.js', '--watch'], out: 'dist' }
