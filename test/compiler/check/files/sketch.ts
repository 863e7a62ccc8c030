export const sketch = (): number => 1;
