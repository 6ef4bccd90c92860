// Small controls that several views use.
import type { ComponentChildren, VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { useListener } from "./hooks";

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

/** A button with a card under it. Pressing a button in the card closes it. */
export function Dropdown({
  label,
  content,
}: {
  label: string;
  content: () => ComponentChildren;
}): VNode {
  const [isOpen, setOpen] = useState(false);
  const holder = useRef<HTMLDivElement | null>(null);
  const closeIfOutside = (event: Event): void => {
    if (!holder.current!.contains(event.target as Node)) setOpen(false);
  };
  const close = (): void => {
    setOpen(false);
    holder.current!.querySelector("button")!.focus();
  };
  useListener(document, "pointerdown", closeIfOutside);
  useListener(document, "focusin", closeIfOutside);
  useListener(holder, "keydown", (event: KeyboardEvent) => {
    if (event.key !== "Escape" || !isOpen) return;
    event.preventDefault();
    close();
  });
  return (
    <div ref={holder} class="dropdown">
      <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {label}
      </button>
      {isOpen && (
        <div
          class="card menu"
          onClick={(event) => event.target instanceof HTMLButtonElement && close()}
        >
          {content()}
        </div>
      )}
    </div>
  );
}
