// The types that all of the page's modules share. Nothing here is served.

type Child = Node | string | number | boolean | null | undefined | Child[];

type Attributes = {
  // biome-ignore lint/suspicious/noExplicitAny: each event has a type of its own.
  [name: string]: string | number | boolean | undefined | Record<string, string | number> | ((event: any) => unknown);
};

type TagOf<Selector> = Selector extends `${infer Tag}.${string}` ? Tag : Selector;
type ElementOf<Selector> =
  TagOf<Selector> extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[TagOf<Selector>] : HTMLElement;

type Project = import("./app/state/project.js").Project;
type Route = import("./app/state/route.js").Route;

/** What a view is given. Its signal aborts when the user leaves it. */
interface Visit {
  me: Token;
  route: Route;
  signal: AbortSignal;
  /** Keeps the view in place when only the route's item or query changes, unless the listener returns false. */
  follow(listener: (route: Route) => unknown): void;
}

interface BookVisit extends Visit {
  project: Project;
}

interface Window {
  trustedTypes?: {
    createPolicy(name: string, rules: { createHTML(html: string): string }): { createHTML(html: string): string };
  };
}
