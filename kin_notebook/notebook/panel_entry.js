// The view of `Entry`. It never calls model.set: what is typed must stay out of the widget's state.

const BUSY = 'Waiting for the kernel…';
const PATIENCE_MILLISECONDS = 500;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function render({ model, el }) {
  const id = `kin-${Math.random().toString(36).slice(2)}`;
  const secret = model.get('secret');
  const label = element('label', { className: 'kin-label', htmlFor: id });
  const badge = element('span', { className: 'kin-saved' });
  const input = element('input', {
    id,
    type: secret ? 'password' : 'text',
    autocomplete: 'off',
    spellcheck: false,
  });
  const button = element('button', {
    type: 'button',
    className: 'jupyter-button',
  });
  const hint = element('div', { className: 'kin-hint' });
  let isEdited = false;
  let patience;
  el.classList.add('kin-entry');
  el.append(element('div', {}, label, badge), element('div', { className: 'kin-row' }, input, button), hint);

  function draw() {
    label.textContent = model.get('label');
    badge.textContent = model.get('badge');
    hint.textContent = model.get('hint');
    button.textContent = model.get('button');
    input.placeholder = model.get('placeholder');
    input.readOnly = model.get('locked');
  }

  function showSaved() {
    input.value = model.get('saved');
  }

  function send() {
    const text = input.value.trim();
    isEdited = false;
    if (secret) {
      input.value = '';
    }
    if (text || !secret) {
      // The kernel may be running a cell.
      clearTimeout(patience);
      patience = setTimeout(() => (hint.textContent = BUSY), PATIENCE_MILLISECONDS);
      model.send({ text });
    }
  }

  button.addEventListener('click', send);
  input.addEventListener('input', () => (isEdited = true));
  input.addEventListener('blur', () => isEdited && !model.get('button') && send());
  input.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && !event.isComposing && !input.readOnly) {
      send();
    }
  });
  for (const trait of ['label', 'badge', 'hint', 'button', 'placeholder', 'locked']) {
    model.on(`change:${trait}`, draw);
  }
  model.on('change:saved', showSaved);
  model.on('msg:custom', () => {
    clearTimeout(patience);
    draw();
    if (!model.get('button') && !isEdited) {
      showSaved(); // a refused limit must not look as if it were in force
    }
  });
  draw();
  showSaved();
}

export default { render };
