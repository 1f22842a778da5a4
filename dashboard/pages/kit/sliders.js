// Each move is numbered, and the page echoes the last number it has seen. So a late answer never pulls a
// slider back, and during a drag the next move is sent only once the one before has been answered.
export default ({ data, parentElement, setStateValue }) => {
  const root = parentElement.querySelector(".mdds-sliders");
  const state = (root.state ??= { sent: data.turn, unsent: false });
  const inputs = () => [...root.querySelectorAll("input")];
  const send = () => {
    Object.assign(state, { sent: state.sent + 1, unsent: false });
    setStateValue("moved", { turn: state.sent, values: inputs().map((input) => input.valueAsNumber) });
  };
  root.oninput = ({ target }) => {
    const [lower, upper] = [-1, 1].map((side) => inputs()[inputs().indexOf(target) + side]?.valueAsNumber);
    const step = Number(target.step) || 0.1;
    if (target.valueAsNumber <= (lower ?? 0)) target.value = Math.floor((lower ?? 0) / step + 1) * step;
    if (target.valueAsNumber >= upper) target.value = Math.ceil(upper / step - 1) * step;
    target.nextSibling.textContent = target.value;
    if (data.turn < state.sent) state.unsent = true;
    else send();
  };
  root.onchange = () => state.unsent && send();

  if (data.turn < state.sent) return;
  if (state.unsent) return void send();
  while (root.children.length > data.values.length) root.lastChild.remove();
  while (root.children.length < data.values.length) {
    const name = `${data.label} ${root.children.length + 1}`;
    const input = `<input type="range" min="0" max="100" aria-label="${name}">`;
    root.insertAdjacentHTML("beforeend", `<label><span>${name}</span>${input}<output></output></label>`);
  }
  inputs().forEach((input, position) => {
    const value = data.values[position];
    input.step = Number.isInteger(value) ? 1 : Number.isInteger(value * 10) ? 0.1 : "any";
    input.value = input.nextSibling.textContent = value;
  });
};
