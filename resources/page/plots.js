// Paints what the engine has worked out. Places are in units that go right and up across a plot.
"use strict";

const DASHES = {
  solid: [],
  dash: [4, 2],
  dot: [1, 2],
  "dash-dot": [4, 2, 1, 2],
  "dash-dot-dot": [4, 2, 1, 2, 1, 2],
};
const JAGGED = 8; // times a plot's height, up and down in all

const pairs = (list) => Array.from({ length: list.length / 2 }, (_, k) => [list[2 * k], list[2 * k + 1]]);

// A border comes as loose pieces. Joined end to end, it takes dashes and round corners.
function joined(pieces) {
  const ends = pairs(pieces.map((value, k) => value + (k % 4 > 1 ? pieces[k - 2] : 0)));
  const meeting = new Map(),
    used = new Set(),
    paths = [];
  ends.forEach((end, k) => meeting.set(`${end}`, [...(meeting.get(`${end}`) ?? []), k]));
  const extend = (path) => {
    for (let k; (k = meeting.get(`${path.at(-1)}`).find((each) => !used.has(each >> 1))) !== undefined;) {
      used.add(k >> 1);
      path.push(ends[k ^ 1]);
    }
    return path;
  };
  ends.forEach((end, k) => used.has(k >> 1) || paths.push(extend(extend([end]).reverse())));
  return paths;
}

class Painter {
  constructor(canvas, film, width = canvas.clientWidth, height = canvas.clientHeight) {
    Object.assign(this, { film, width, height, style: getComputedStyle(document.body), colours: {} });
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    this.context = canvas.getContext("2d");
    this.context.scale(devicePixelRatio, devicePixelRatio);
    this.context.lineJoin = "round";
  }

  colour(name) {
    return (this.colours[name] ??= this.style.getPropertyValue(`--${name}`).trim());
  }

  // As it looks at this opacity on a card.
  tinted(name, opacity) {
    const channel = (colour, k) => parseInt(this.colour(colour).slice(1 + 2 * k, 3 + 2 * k), 16);
    return [0, 1, 2].map((k) => Math.round(channel("card", k) * (1 - opacity) + channel(name, k) * opacity));
  }

  pixel([across, up]) {
    const { left, top, width, height } = this.area;
    return [left + (across / this.film.side) * width, top + (1 - up / this.film.side) * height];
  }

  pixels(list) {
    return pairs(list).map((place) => this.pixel(place));
  }

  stroke({ colour, width, dashes = "solid" }, opacity = 1) {
    const { context } = this;
    Object.assign(context, { strokeStyle: this.colour(colour), lineWidth: width, globalAlpha: opacity });
    context.setLineDash(DASHES[dashes].map((length) => length * width));
    context.stroke();
    context.globalAlpha = 1;
  }

  fill(style) {
    this.context.fillStyle = style;
    this.context.fill();
  }

  trace(...paths) {
    this.context.beginPath();
    for (const path of paths) path.forEach((pixel, k) => this.context[k ? "lineTo" : "moveTo"](...pixel));
    return this;
  }

  circle(pixel, radius) {
    this.context.beginPath();
    this.context.arc(...pixel, radius, 0, 2 * Math.PI);
    return this;
  }

  font(size, manner = "") {
    this.context.font = `${manner} ${size}px ${this.style.fontFamily}`;
  }

  text(text, x, y, { colour = "muted", align = "center", room = Infinity } = {}) {
    const { context } = this,
      letters = [...text].slice(0, 200);
    while (letters.pop() && context.measureText(text).width > room) text = `${letters.join("")}…`;
    Object.assign(context, { fillStyle: this.colour(colour), textAlign: align, textBaseline: "middle" });
    context.fillText(text, x, y);
  }

  // Draws the axes, and leaves `area` as the room between them.
  axes({ across, up, square }, leastMargin = 0) {
    const { context } = this,
      widest = (axis) => Math.max(0, ...axis.ticks.map(([, label]) => context.measureText(label).width));
    this.font(11);
    const margin = Math.max(widest(up), leastMargin);
    let left = margin + 26,
      top = 4,
      width = this.width - left - 6,
      height = this.height - top - (across.title ? 36 : 18);
    if (square) {
      const side = Math.min(width, height);
      [left, top, width, height] = [left + (width - side) / 2, top + (height - side) / 2, side, side];
    }
    this.area = { left, top, width, height };
    const bottom = top + height,
      spaced = ({ ticks }, length, room) => {
        const gap = ticks.length > 1 ? ((ticks[1][0] - ticks[0][0]) / this.film.side) * length : room;
        return ticks.filter((_, k) => k % Math.ceil(room / Math.max(gap, 1)) === 0);
      };
    this.gridLines = [];
    for (const [spot, label] of spaced(across, width, widest(across) + 10)) {
      const [x] = this.pixel([spot, 0]),
        half = context.measureText(label).width / 2;
      this.text(label, Math.min(x, this.width - half), bottom + 11);
      this.gridLines.push(pairs([x, top, x, bottom]));
    }
    for (const [spot, label] of spaced(up, height, 14)) {
      const [, y] = this.pixel([0, spot]);
      this.text(label, left - 6, Math.max(y, 6), { align: "right" });
      this.gridLines.push(pairs([left, y, left + width, y]));
    }
    this.trace(pairs([left, top, left, bottom, left + width, bottom]));
    this.stroke({ colour: "outline", width: 1 });
    this.font(12);
    this.text(across.title, left + width / 2, bottom + 28, { room: width });
    context.save();
    context.translate(left - margin - 18, top + height / 2);
    context.rotate(-Math.PI / 2);
    this.text(context.measureText(up.title).width > height + 8 ? (up.short ?? up.title) : up.title, 0, 0, {
      room: height + 8,
    });
    context.restore();
    context.beginPath();
    context.rect(left, top, width, height);
    context.clip();
  }

  grid() {
    this.trace(...this.gridLines).stroke({ colour: "grid", width: 1 });
  }

  shading({ side, along, stops, classes, opacities }) {
    const { context, area, film } = this,
      known = new Map();
    const shade = (k) => {
      const key = classes[k] + opacities[k],
        [place, opacity] = [0, 1].map((j) => key.charCodeAt(j) - film.firstLetter);
      return (
        known.get(key) ?? known.set(key, [...this.tinted(`class-${place}`, opacity / 100), 255]).get(key)
      );
    };
    context.save();
    context.translate(area.left, area.top + area.height);
    context.scale(area.width / film.side, -area.height / film.side);
    if (along) {
      context.fillStyle = context.createLinearGradient(...along);
      stops.forEach((stop, k) =>
        context.fillStyle.addColorStop(stop / film.side, `rgb(${shade(k).slice(0, 3)})`),
      );
      context.fillRect(0, 0, film.side, film.side);
    } else {
      const image = new ImageData(side, side),
        cell = film.side / (side - 1);
      for (let k = 0; k < side * side; k++) image.data.set(shade(k), 4 * k);
      const sheet = Object.assign(document.createElement("canvas"), { width: side, height: side });
      sheet.getContext("2d").putImageData(image, 0, 0);
      context.drawImage(sheet, -cell / 2, -cell / 2, film.side + cell, film.side + cell);
    }
    context.restore();
  }

  line({ curve, pieces, ...pen }) {
    const paths = curve ? [pairs(curve)] : joined(pieces);
    this.trace(...paths.map((path) => path.map((place) => this.pixel(place)))).stroke(pen);
  }

  mark([x, y], { corners, colour, tint, hollow, pip }, radius) {
    const { context } = this,
      thin = Math.min(1, radius / 4),
      fill = `rgb(${this.tinted(colour, tint)})`;
    if (corners.length) this.trace(corners.map(([across, down]) => [x + across * radius, y + down * radius]));
    else this.circle([x, y], radius);
    context.closePath();
    this.fill(hollow ? this.colour("card") : fill);
    if (hollow) {
      context.setLineDash([]);
      Object.assign(context, { strokeStyle: fill, lineWidth: 1.8 * thin }).stroke();
    } else this.stroke({ colour: "ink", width: thin }, 0.75);
    if (pip) this.circle([x, y], 0.36 * radius).fill(this.colour("ink"));
    if (hollow && tint < 1) this.circle([x, y], radius + 1).stroke({ colour: "ink", width: 0.7 * thin }, 0.6);
  }

  cross([x, y], radius) {
    const arm = 0.36 * radius + 0.7;
    this.context.lineCap = "round";
    this.trace(
      pairs([x - arm, y - arm, x + arm, y + arm]),
      pairs([x - arm, y + arm, x + arm, y - arm]),
    );
    this.stroke({ colour: "card", width: 0.62 * radius });
    this.stroke({ colour: "error", width: 0.32 * radius });
    this.context.lineCap = "butt";
  }

  arrow([across, up, ...way]) {
    const tail = this.pixel([across, up]),
      tip = this.pixel([across + way[0], up + way[1]]);
    const angle = Math.atan2(tip[1] - tail[1], tip[0] - tail[0]),
      [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const from = (along, beside) => [
      tip[0] + along * cos - beside * sin,
      tip[1] + along * sin + beside * cos,
    ];
    this.trace([tail, from(-10, 0)]).stroke({ colour: "weight", width: 2.4 });
    this.trace([tip, from(-11, 4.5), from(-11, -4.5)]).fill(this.colour("weight"));
    this.font(14, "italic 600");
    this.text("w", ...from(9, 0), { colour: "weight" });
  }

  tag(text) {
    const { left, top, width, height } = this.area;
    this.font(12);
    const length = Math.min(this.context.measureText(text).width + 12, width);
    this.context.fillStyle = this.colour("card");
    this.context.fillRect(left + (width - length) / 2, top + height - 24, length, 20);
    this.text(text, left + width / 2, top + height - 14, { room: width });
  }
}

function drawPlane(canvas, film, { marks, kinds, radius }, frame) {
  const painter = new Painter(canvas, film),
    { residuals } = frame;
  painter.axes(frame.axes, 22);
  radius *= Math.min(1, Math.max(0.75, painter.area.width / 420));
  if (frame.shading) painter.shading(frame.shading);
  painter.grid();
  const points = painter.pixels(frame.places);
  if (residuals) {
    const drops = residuals.ends.map((up, k) => [points[k], painter.pixel([frame.places[2 * k], up])]);
    painter.trace(...drops).stroke({ colour: "error", width: 1 }, drops.length > 60 ? 0.35 : 0.85);
    const [across, from, to] = residuals.lit;
    if (residuals.lit.length)
      painter.line({ curve: [across, from, across, to], colour: "error", width: 2.6 });
  }
  points.forEach((pixel, k) => painter.mark(pixel, marks[kinds[k]], radius));
  for (const pixel of painter.pixels(frame.inMargin))
    painter.circle(pixel, 1.5 * radius).stroke({ colour: "weight", width: 1.2 });
  for (const [x, y] of painter.pixels(frame.wrong))
    painter.cross([x + 0.95 * radius, y - 0.95 * radius], radius);
  frame.strokes.forEach((stroke) => painter.line(stroke));
  if (frame.arrow.length) painter.arrow(frame.arrow);
  for (const ring of frame.rings) {
    painter.pixels(ring.places).forEach((pixel, k) => {
      if (ring.kinds.length) painter.mark(pixel, marks[ring.kinds[k]], radius);
      painter.circle(pixel, 1.35 * radius + 5);
      if (points.length > 200) painter.stroke({ colour: "card", width: 6 }, 0.9); // or it is lost in the crowd
      painter.stroke(ring);
    });
  }
  if (frame.tag) painter.tag(frame.tag);
  return painter;
}

// A veil fades what lies after the cursor.
function drawChart(canvas, film, { axes, strokes, dots }, index) {
  const painter = new Painter(canvas, film),
    { context } = painter;
  painter.axes(axes);
  painter.grid();
  for (const stroke of [...strokes].reverse()) {
    const travel = pairs(stroke.curve).reduce(
      (sum, [, up], k, all) => sum + Math.abs(up - all[Math.max(k - 1, 0)][1]),
      0,
    );
    painter.line(travel > JAGGED * film.side ? { ...stroke, width: 1 } : stroke);
  }
  const now = dots.map((each) => painter.pixel(each.slice(2 * index, 2 * index + 2))),
    [x] = now[0];
  Object.assign(context, { fillStyle: painter.colour("card"), globalAlpha: 0.55 });
  context.fillRect(x, 0, painter.width, painter.height);
  painter.trace(pairs([x, 0, x, painter.height])).stroke({ colour: "faint", width: 1 });
  now.forEach((pixel, k) => painter.circle(pixel, 3.5).fill(painter.colour(strokes[k].colour)));
  return painter;
}

function drawKey(canvas, film, { mark, ramp, cross, ring, line }) {
  const width = ramp ? 4 * ramp.length : line ? 22 : 14,
    painter = new Painter(canvas, film, width, 16),
    centre = [width / 2, 8];
  if (mark) painter.mark(centre, mark, 4.6);
  if (cross) painter.cross(centre, 6.4);
  if (ring) painter.circle(centre, 5).stroke({ ...ring, width: Math.min(ring.width, 1.8) });
  if (line)
    painter.trace(pairs([1, 8, width - 1, 8])).stroke({ ...line, width: Math.min(line.width, 2) });
  ramp?.forEach(({ colour, tint }, k) => {
    painter.context.fillStyle = `rgb(${painter.tinted(colour, tint)})`;
    painter.context.fillRect(4 * k, 3, 4, 10);
  });
}
