// The whole book as one scroll. A scene's text is fetched when it comes near.

import { splitHeading } from "../../text/heading.js";
import { fill, h } from "../../ui/dom.js";
import { paragraphs } from "../../ui/prose.js";
import { live } from "../../ui/states.js";

/** @param {Project} project @param {string} id @param {"h1" | "h2"} level @param {Child} [below] */
export function chapterHeading(project, id, level, below) {
  const chapter = project.chapter(id);
  const part = project.outline.parts.find(({ id }) => id === chapter?.part_id);
  const { word, number, name } = splitHeading(project.chapterName(chapter));
  const title = [number && h("span.overline", `${word} ${number} `), name];
  return h(
    "div.chapter-heading",
    part && h("p.overline", part.title),
    h(level, title),
    below && h("p.scene-name", below),
  );
}

/** @param {Project} project @param {string} start @param {(scene: string) => void} onarrive @param {AbortSignal} signal */
export function reader(project, start, onarrive, signal) {
  const paper = h("article.paper.continuous");
  const scroller = h("div.scroller", { tabindex: 0, role: "region", "aria-label": "The book" }, paper);
  /** @type {Map<string, () => Promise<void>>} */
  const loaded = new Map();
  let current = start;
  const sceneOf = (/** @type {IntersectionObserverEntry} */ { target }) => target.getAttribute("data-scene") ?? "";

  const load = (/** @type {IntersectionObserverEntry} */ entry) => {
    const [id, text] = [sceneOf(entry), /** @type {HTMLElement} */ (entry.target.lastElementChild)];
    const draw = async () => {
      await project.flush().catch(() => {});
      const scene = await project.get(`/scenes/${id}`);
      text.style.removeProperty("--words");
      return paragraphs(scene.text);
    };
    if (entry.isIntersecting && !loaded.has(id)) loaded.set(id, live(text, draw));
  };
  const arrive = (/** @type {IntersectionObserverEntry} */ entry) => {
    if (!entry.isIntersecting) return;
    current = sceneOf(entry);
    history.replaceState(null, "", project.link("manuscript", current, { read: "1" }));
    onarrive(current);
  };
  const near = new IntersectionObserver((entries) => entries.forEach(load), { root: scroller, rootMargin: "150% 0px" });
  const atTop = new IntersectionObserver((entries) => entries.forEach(arrive), {
    root: scroller,
    rootMargin: "-20% 0px -79% 0px",
  });
  const stop = () => [near, atTop].map((observer) => observer.disconnect());

  const draw = () => {
    stop();
    loaded.clear();
    const sections = project.outline.scenes.map((scene) => {
      const opens = project.scenesOf(scene.chapter_id)[0] === scene;
      const lead = opens ? chapterHeading(project, scene.chapter_id, "h2") : h("hr");
      return h(
        "section",
        { "data-scene": scene.id },
        lead,
        h("div.prose", { lang: project.language || undefined, style: { "--words": scene.words } }),
      );
    });
    fill(paper, h("h1.unseen", project.settings.title), sections);
    queueMicrotask(() => {
      sections.find((section) => section.dataset.scene === current)?.scrollIntoView();
      for (const section of sections) for (const observer of [near, atTop]) observer.observe(section);
    });
  };
  draw();
  queueMicrotask(() => scroller.focus({ preventScroll: true }));
  project.watch(/^(outline|manuscript\.changed)$/, draw, signal);
  project.on(/^scene\.changed/, (change) => change.change === "changed" && loaded.get(change.scene_id)?.(), signal);
  signal.addEventListener("abort", stop);
  return scroller;
}
