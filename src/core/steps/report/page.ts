// One page that opens offline.
import {createHash} from 'node:crypto'
import {readBrowserFile} from '../../base/files/browser.js'
import {writeAtomically} from '../../base/files/write.js'
import type {Reporter} from '../../base/reporter.js'
import {generatorTag, reportPath} from './destination.js'
import {type Content, html, Markup} from './html.js'

export interface Page {
  /** The command that writes it, and that may later replace it. */
  command: string
  title: string
  body: Content
  script?: string
  /** Rules to follow those that all reports share. */
  style?: string
}

/** The browser itself then refuses any request, and any script but ours. */
function policyFor(script?: string): string {
  const scripts = script ? [`script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'`] : []
  return ["default-src 'none'", 'img-src data:', "style-src 'unsafe-inline'", ...scripts].join('; ')
}

export async function writePage(folder: string, {command, title, body, script, style = ''}: Page, reporter: Reporter) {
  const shared = await readBrowserFile('report.css')
  const page = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">${new Markup(generatorTag(command))}
<meta http-equiv="Content-Security-Policy" content="${policyFor(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,"><title>${title}</title><style>${new Markup(shared + style)}</style></head>
<body>${body}${script && html`<script>${new Markup(script)}</script>`}</body></html>
`
  await writeAtomically(reportPath(folder), page.source)
  reporter.note(`The report is ${reportPath(folder)}.`)
}
