// Runs in a worker thread: renders frames of a row.
import {Piscina} from 'piscina'
import {rowFilm} from '../../vision/render/row.js'

export default rowFilm(Piscina.workerData)
