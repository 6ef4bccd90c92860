// What the bundler turns JSX into. Calls of these are shorter than those of Preact's JSX runtime.
export { Fragment, h } from "preact";
