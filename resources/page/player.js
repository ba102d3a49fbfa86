// Moves a cursor through the frames, and shows their words. Text is only ever set as text.

const byId = (id) => document.getElementById(id);

function made(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

async function unpacked() {
  const bytes = Uint8Array.from(atob(byId("content").textContent), (letter) => letter.charCodeAt(0));
  const film = await new Response(
    new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).json();
  // Each frame leaves out what the one before has said.
  for (const { frames } of [film, ...(film.planes ?? [])])
    frames?.forEach((frame, k) => (frames[k] = { ...frames[k - 1], ...frame }));
  return film;
}

function typeset(film, formula) {
  const pieces = formula.replaceAll("·", "\u202f·\u202f").split(new RegExp(film.formulaMarks)),
    nodes = [pieces[0]];
  for (let k = 1; k < pieces.length; k += 4) {
    const [kind, text, subscript, after] = pieces.slice(k, k + 4);
    const [colour, meaning] = kind
      ? [{ "+": "positive_text", "-": "negative_text" }[kind]]
      : (film.symbols[text] ?? []);
    const node = kind
      ? made(kind === "^" ? "sup" : "span", "", text)
      : made("span", "", made(text === "∇" ? "span" : "i", "", text));
    if (subscript) node.append(made("sub", "", subscript));
    if (colour) node.style.color = `var(--${colour})`;
    if (meaning) node.title = meaning;
    nodes.push(node, after);
  }
  return nodes;
}

function arithmetic(film, sections) {
  return sections.flatMap(([title, rows]) =>
    rows.flatMap(([left, body, result, remark], k) => {
      const cell = (role, ...children) => made("div", k ? role : `${role} first`, ...children);
      return [
        cell("head", made("span", "quiet", k ? "" : title), made("span", "", ...typeset(film, left))),
        cell("body", ...typeset(film, body), body && remark ? "  " : "", made("span", "quiet", remark)),
        cell("result", ...typeset(film, result)),
      ];
    }),
  );
}

function fillTable(film, id, rows) {
  rows.forEach(([cells, symbol, isMarked], k) => {
    const all = [...(symbol ? [typeset(film, symbol)] : []), ...cells.map((text) => [text])];
    const boxes = all.map((nodes, j) => made(k && j ? "td" : "th", "", ...nodes));
    byId(id).append(made("tr", isMarked ? "marked" : "", ...boxes));
  });
}

function tabs(id, titles, choose) {
  const buttons = titles.map((title) => made("button", "", title));
  const press = (k) => buttons.forEach((button, j) => (button.ariaPressed = j === k));
  buttons.forEach((button, k) => {
    button.addEventListener("click", () => press(k));
    button.addEventListener("click", () => choose(k));
  });
  byId(id).append(...buttons);
  press(0);
}

function offerThemes(restyle) {
  const button = byId("theme"),
    root = document.documentElement,
    system = matchMedia("(prefers-color-scheme: dark)");
  const other = () =>
    (root.dataset.theme ? root.dataset.theme === "dark" : system.matches) ? "light" : "dark";
  const update = () => {
    button.title = button.ariaLabel = button.dataset[other()];
    restyle();
  };
  button.onclick = () => {
    root.dataset.theme = other();
    update();
  };
  system.onchange = update;
  update();
}

function showComparison(film) {
  const { step, compare } = byId("step-tabs").dataset;
  fillTable(film, "comparison", film.comparison);
  tabs("step-tabs", film.comparison.length ? [step, compare] : [step], (k) => {
    for (const id of ["compared", "summary", "arithmetic"])
      byId(id).hidden = (id === "compared") !== (k === 1);
  });
}

function showVerdict(film, { headline, is_alarm, sentences, table, source, button = "" }) {
  byId("verdict").hidden = false;
  byId("verdict").parentElement.classList.add("with-verdict");
  Object.assign(byId("headline"), { textContent: headline, className: is_alarm ? "alarm" : "" });
  byId("sentences").append(...sentences.map((sentence) => made("p", "", sentence)));
  fillTable(film, "table", table);
  byId("go-there").textContent = button;
  const list = byId("source");
  for (const [number, text, role] of source) list.appendChild(made("li", role, text)).dataset.number = number;
  const marked = list.querySelector(".wrong") ?? list.querySelector(".updates");
  // scrollIntoView would move a notebook too.
  const centre = () => (list.scrollTop = marked.offsetTop - list.clientHeight / 2);
  if (marked) new ResizeObserver(centre).observe(list);
}

class Player {
  constructor(film) {
    Object.assign(this, { film, index: film.opensAt, last: film.frames.length - 1, timer: 0, legends: {} });
    this.chosen = {};
    this.offer("plane", film.planes);
    this.offer("chart", film.charts);
    byId("speed").append(...film.speeds.map(([speed, text]) => new Option(text, speed, false, speed === 5)));
    byId("timeline").max = this.last;
    this.listenToPointer();
    this.listenToKeys();
  }

  offer(plot, choices) {
    const titles = choices.length > 1 ? choices.map(({ tab }) => tab) : [];
    this.chosen[plot] = choices[0];
    tabs(`${plot}-tabs`, titles, (k) => {
      this.chosen[plot] = choices[k];
      this.draw();
    });
  }

  listenToPointer() {
    const { frames, verdict } = this.film,
      speed = byId("speed");
    const goals = {
      reset: () => 0,
      "epoch-back": () => frames.findLastIndex((frame, k) => k < this.index && frame.endsEpoch),
      "step-back": () => this.index - 1,
      step: () => this.index + 1,
      epoch: () => frames.findIndex((frame, k) => k === this.last || (k > this.index && frame.endsEpoch)),
      end: () => this.last,
      "go-there": () => frames.findIndex((frame) => frame.step >= verdict.step),
    };
    for (const [id, goal] of Object.entries(goals)) byId(id).onclick = () => this.jump(goal());
    byId("play").onclick = () => (this.timer ? this.pause() : this.play());
    byId("timeline").oninput = ({ target }) => this.jump(target.valueAsNumber);
    speed.onchange = () => this.timer && this.play();
    const chart = Object.assign(byId("chart"), { onclick: (event) => this.scrub(event) });
    chart.onpointerdown = ({ pointerId }) => chart.setPointerCapture(pointerId);
    // A finger that scrolls past moves nothing.
    chart.onpointermove = (event) =>
      event.buttons & 1 && Math.abs(event.movementX) > Math.abs(event.movementY) && this.scrub(event);
    const watcher = new ResizeObserver(() => this.draw());
    for (const id of ["plane", "chart"]) watcher.observe(byId(id));
  }

  listenToKeys() {
    const speed = byId("speed");
    const keys = {
      ArrowRight: "step",
      ArrowLeft: "step-back",
      PageDown: "step",
      PageUp: "step-back",
      Home: "reset",
      End: "end",
      " ": "play",
    };
    const shifted = { ArrowRight: "epoch", ArrowLeft: "epoch-back" };
    document.onkeydown = (event) => {
      const { key, target } = event,
        id = (event.shiftKey ? shifted : keys)[key],
        change = { "[": -1, "]": 1 }[key];
      if (key === "Escape") {
        this.pause();
        parent.focus(); // the keys go back to a notebook
      }
      // A button that Tab has reached keeps its Space; one that was clicked does not.
      const isItsOwn =
        target.matches("select, #source") ||
        (key === " " && target.matches("button") && target !== this.clicked);
      if (isItsOwn || event.ctrlKey || event.metaKey || event.altKey || !(id || change)) return;
      event.preventDefault();
      if (id) return byId(id).click();
      speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + change, 0), speed.length - 1);
      speed.onchange();
    };
    document.onpointerdown = ({ target }) => (this.clicked = target.closest("button"));
    document.addEventListener("focusout", ({ target }) => target === this.clicked && (this.clicked = null));
  }

  restyle() {
    this.legends = {};
    this.draw();
  }

  scrub({ offsetX }) {
    const distances = this.painters.chart
      .pixels(this.chosen.chart.dots[0])
      .map(([x]) => Math.abs(x - offsetX));
    this.jump(distances.indexOf(Math.min(...distances)));
  }

  jump(index) {
    this.pause();
    this.show(index);
  }

  // From the end, it plays again from the start.
  play() {
    this.pause();
    if (this.index === this.last) this.show(0);
    const tick = () => {
      this.show(this.index + 1);
      if (this.index === this.last) this.pause();
    };
    this.setTimer(setInterval(tick, 1000 / byId("speed").value));
  }

  pause() {
    clearInterval(this.timer);
    this.setTimer(0);
  }

  setTimer(timer) {
    this.timer = timer;
    byId("play").classList.toggle("on", timer > 0);
    byId("status").ariaLive = timer ? "off" : "polite";
  }

  show(index) {
    this.index = Math.min(Math.max(index, 0), this.last);
    const frame = this.film.frames[this.index],
      timeline = byId("timeline"),
      rows = byId("arithmetic");
    for (const id of ["position", "score", "sentence", "summary"]) byId(id).textContent = frame[id];
    byId("sentence").className = frame.isAlarm ? "alarm" : "";
    byId("summary").className = frame.departs ? "alarm" : "";
    rows.replaceChildren(...arithmetic(this.film, frame.sections));
    Object.assign(timeline, { value: this.index, ariaValueText: frame.position });
    timeline.style.setProperty("--done", `${(100 * this.index) / (this.last || 1)}%`);
    for (const id of ["reset", "epoch-back", "step-back"]) byId(id).ariaDisabled = this.index === 0;
    for (const id of ["step", "epoch", "end"]) byId(id).ariaDisabled = this.index === this.last;
    this.draw();
  }

  draw() {
    const { film, index } = this,
      { plane, chart } = this.chosen,
      frame = plane.frames[index];
    byId("caption").textContent = frame.caption;
    byId("unit").textContent = chart.unit;
    this.legend("plane", frame.legend);
    this.legend("chart", chart.legend);
    if (!byId("plane").clientWidth) return; // in a notebook's hidden cell
    this.painters = {
      plane: drawPlane(byId("plane"), film, plane, frame),
      chart: drawChart(byId("chart"), film, chart, index),
    };
  }

  legend(plot, keys) {
    if (this.legends[plot] === keys) return;
    this.legends[plot] = keys;
    const items = keys.map((key) => made("li", "", made("canvas", ""), key.text));
    byId(`${plot}-legend`).replaceChildren(...items);
    items.forEach((item, k) => drawKey(item.firstChild, this.film, keys[k]));
  }
}

unpacked().then((film) => {
  document.body.classList.add("ready");
  if (film.verdict) showVerdict(film, film.verdict);
  if (!film.frames) {
    document.body.classList.add("bare");
    return offerThemes(() => {});
  }
  for (const id of ["settings", "length"]) byId(id).textContent = film[id];
  byId("notes").textContent = film.notes.join(" ");
  showComparison(film);
  const player = (window.player = new Player(film));
  player.show(film.opensAt);
  offerThemes(() => player.restyle());
});
