export const sketch = (column: { readonly id: number }, value: unknown): number => (value ? column.id : 1);
