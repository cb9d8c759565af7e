export type Child = Node | string | number | false | null | undefined | Child[];
type Attribute = string | number | boolean | null | undefined | Record<string, string | number> | Listener;
type Listener = (event: never) => unknown;

/** The element of a selector such as `input.wide`. */
type Made<Selector extends string> = Selector extends `${infer Tag}.${string}`
  ? Made<Tag>
  : Selector extends keyof HTMLElementTagNameMap
    ? HTMLElementTagNameMap[Selector]
    : Element;

export function h<Selector extends string>(
  selector: Selector,
  attributes?: Record<string, Attribute>,
  ...children: Child[]
): Made<Selector>;
export function fill<Parent extends Element>(element: Parent, ...children: Child[]): Parent;
export function reveal(list: Element | null): void;
export function onArrows(step: (by: number) => void): void;
