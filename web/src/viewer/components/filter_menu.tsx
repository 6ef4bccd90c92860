// Every filter of the command line, to type or to switch on.
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { allocatedMetric } from "../analysis/memory";
import { GRANULARITIES } from "../analysis/vocabulary";
import type { Profile } from "../data/profile";
import { addFilter, SWITCHES, TYPED_FILTERS } from "../state/typed_filters";
import { optionName } from "../state/view_state";
import { Check, Select } from "./controls";
import type { Viewer } from "./viewer";

type Key = keyof typeof TYPED_FILTERS;

/** The command line refuses the others too. */
function keysFor(profile: Profile): Key[] {
  const applies = (key: Key): boolean =>
    key === "born" || key === "freed" || key === "lived"
      ? allocatedMetric(profile) !== undefined
      : key !== "time" || profile.duration > 0;
  return (Object.keys(TYPED_FILTERS) as Key[]).filter(applies);
}

function FilterForm({ viewer: { page, state, analysis, change } }: { viewer: Viewer }): VNode {
  const [key, setKey] = useState<Key>("focus");
  const [fault, setFault] = useState<string>();
  const input = useRef<HTMLInputElement | null>(null);
  const { tagSets, strings } = page.profile;
  const labels = key === "label" || key === "rootLabel" ? [...new Set(tagSets.name)].slice(1) : [];
  const submit = (event: Event): void => {
    event.preventDefault();
    const added = addFilter(state, key, input.current!.value, analysis.names);
    setFault(typeof added === "string" ? added : undefined);
    if (typeof added === "string") return;
    change(added);
    input.current!.value = "";
  };
  return (
    <form class="filter-form" onSubmit={submit}>
      <Select
        label="Kind of filter"
        value={key}
        choices={keysFor(page.profile).map((one) => [one, optionName(one)])}
        onChange={(chosen) => {
          setKey(chosen);
          setFault(undefined);
        }}
      />
      <input
        ref={input}
        aria-label="Filter"
        aria-invalid={fault !== undefined}
        placeholder={TYPED_FILTERS[key][1]}
        list={labels.length > 0 ? "labels" : undefined}
        spellcheck={false}
      />
      <datalist id="labels">
        {labels.slice(0, 100).map((name) => (
          <option value={strings[name] + (key === "label" ? "=" : "")} />
        ))}
      </datalist>
      <button>Add</button>
      <output class={fault ? "worse" : "faint"}>{fault ?? TYPED_FILTERS[key][0]}</output>
    </form>
  );
}

export function FilterMenu({ viewer }: { viewer: Viewer }): VNode {
  const { state, change } = viewer;
  return (
    <>
      <FilterForm viewer={viewer} />
      {(Object.keys(SWITCHES) as (keyof typeof SWITCHES)[]).map((key) => (
        <Check checked={state[key]} onChange={(isOn) => change({ [key]: isOn })}>
          {SWITCHES[key]}
        </Check>
      ))}
      <div>
        <span class="grow">A frame is</span>
        <Select
          label="Granularity"
          value={state.granularity}
          choices={GRANULARITIES.map((one) => [one, one ? `a ${one}` : "as recorded"])}
          onChange={(granularity) => change({ granularity })}
        />
      </div>
    </>
  );
}
