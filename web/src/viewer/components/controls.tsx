// Small controls that several views use.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { focusView, moveAmong } from "./focus";
import { isCommandKey, useListener } from "./hooks";

interface SwitchProps<T> {
  label: string;
  value: T;
  choices: readonly (readonly [value: T, text: string])[];
  onChange: (value: T) => void;
}

export function Switch<T>({ label, value, choices, onChange }: SwitchProps<T>): VNode {
  return (
    <div class="switch" role="group" aria-label={label}>
      {choices.map(([choice, text]) => (
        <button aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {text}
        </button>
      ))}
    </div>
  );
}

export function Select<T extends string>({
  label,
  value,
  choices,
  onChange,
}: SwitchProps<T>): VNode {
  return (
    <select
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => onChange(choices[currentTarget.selectedIndex]![0])}
    >
      {choices.map(([choice, text]) => (
        <option value={choice}>{text}</option>
      ))}
    </select>
  );
}

export function Check({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {children}
    </label>
  );
}

interface DropdownProps {
  label: string;
  /** Opens it from anywhere. The focus then goes back to where it was. */
  hotkey?: string;
  content: () => ComponentChildren;
}

/** A button with a card under it. Pressing a button that is directly in the card closes it. */
export function Dropdown({ label, hotkey, content }: DropdownProps): VNode {
  const [opener, setOpener] = useState<Element>();
  const holder = useRef<HTMLDivElement | null>(null);
  const items = (): HTMLElement[] => [
    ...holder.current!.querySelectorAll<HTMLElement>(".menu input, .menu > button"),
  ];
  const closeIfOutside = (event: Event): void => {
    if (!holder.current!.contains(event.target as Node)) setOpener(undefined);
  };
  const close = (): void => {
    setOpener(undefined);
    if (opener instanceof HTMLElement && opener.isConnected && opener !== document.body)
      opener.focus({ preventScroll: true });
    else focusView();
  };
  useLayoutEffect(() => void (opener && items()[0]?.focus()), [opener]);
  useListener(document, "pointerdown", closeIfOutside);
  useListener(document, "focusin", closeIfOutside);
  useListener(window, "keydown", (event: KeyboardEvent) => {
    if (event.key !== hotkey || !isCommandKey(event)) return;
    event.preventDefault();
    if (opener) close();
    else setOpener(document.activeElement!);
  });
  useListener(holder, "keydown", (event: KeyboardEvent) => {
    // An input that has suggestions needs the arrows for those.
    if (event.key.startsWith("Arrow") && !(event.target as Element).matches("[list]"))
      moveAmong(event, items());
    if (event.key !== "Escape" || !opener) return;
    event.preventDefault();
    close();
  });
  return (
    <div ref={holder} class="dropdown">
      <button
        aria-expanded={opener !== undefined}
        aria-keyshortcuts={hotkey}
        onClick={({ currentTarget }) => setOpener(opener ? undefined : currentTarget)}
      >
        {label}
      </button>
      {opener && (
        <div
          class="card menu"
          onClick={({ target }) => (target as Element).matches(".menu > button") && close()}
        >
          {content()}
        </div>
      )}
    </div>
  );
}
