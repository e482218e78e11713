import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export type Options<T> = readonly (readonly [value: T, label: string])[];

interface ChoiceProps<T> {
  label: string;
  options: Options<T>;
  value: T;
  onChange(value: T): void;
}

/** A few options side by side. */
export function Segments<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  const id = useId();
  return (
    <div class="control" role="radiogroup" aria-label={label}>
      <span>{label}</span>
      <div class="segments">
        {options.map(([option, text]) => (
          <label key={option}>
            <input type="radio" name={id} checked={option === value} onChange={() => onChange(option)} />
            <span>{text}</span>
          </label>
        ))}
      </div>
    </div>
  );
}

export function Menu({ label, options, value, onChange }: ChoiceProps<string>) {
  return (
    <label class="control">
      <span>{label}</span>
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface SwitchProps {
  label: string;
  hint: string;
  isOn: boolean;
  isDisabled?: boolean;
  onChange(isOn: boolean): void;
}

export function Switch({ label, hint, isOn, isDisabled, onChange }: SwitchProps) {
  return (
    <label class="control switch" title={hint}>
      <input
        type="checkbox"
        checked={isOn}
        disabled={isDisabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

interface NumberProps {
  label: string;
  value: number;
  min: number;
  max: number;
  onChange(value: number): void;
}

/** Takes whole numbers in its range, and brings others into it. */
export function NumberField({ label, value, min, max, onChange }: NumberProps) {
  const accept = (field: HTMLInputElement) => {
    const typed = Number.isNaN(field.valueAsNumber) ? value : Math.round(field.valueAsNumber);
    field.valueAsNumber = Math.max(min, Math.min(max, typed));
    onChange(field.valueAsNumber);
  };
  return (
    <label class="control">
      <span>{label}</span>
      <input
        type="number"
        aria-label={label}
        {...{ min, max, value }}
        onChange={(event) => accept(event.currentTarget)}
      />
    </label>
  );
}

interface ButtonProps {
  /** For a button that shows only a sign. */
  label?: string;
  isDisabled?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

export function Button({ label, isDisabled, onClick, children }: ButtonProps) {
  return (
    <button type="button" aria-label={label} title={label} disabled={isDisabled} onClick={onClick}>
      {children}
    </button>
  );
}

export function SaveButton({ onClick }: { onClick(): void }) {
  return (
    <button type="button" class="plain" onClick={onClick}>
      Save PNG
    </button>
  );
}
