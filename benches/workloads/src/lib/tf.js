// Core and the CPU backend alone: all that tfjs-custom-module can trim, and what it replaces this file with.
import '@tensorflow/tfjs-core/dist/register_all_gradients'
import '@tensorflow/tfjs-backend-cpu'

export * from '@tensorflow/tfjs-core'
