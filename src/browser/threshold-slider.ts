// The evaluation report's slider. Each `option` of #steps holds a threshold, and the figures there as its text.

const slider = document.querySelector('#threshold') as HTMLInputElement
const steps = document.querySelector('#steps') as HTMLDataListElement
const figures = document.querySelector('#figures') as HTMLLabelElement

function update(): void {
  const step = steps.options[slider.valueAsNumber]
  figures.textContent = step.text
  slider.setAttribute('aria-valuetext', step.text)
  for (const mistake of document.querySelectorAll<HTMLElement>('.mistake')) {
    const threshold = Number(step.value === 'own' ? mistake.dataset.own : step.value)
    mistake.hidden = threshold <= Number(mistake.dataset.above) || threshold > Number(mistake.dataset.upTo)
  }
}

slider.addEventListener('input', update)
update()
