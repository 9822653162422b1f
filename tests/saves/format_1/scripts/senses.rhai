fn calls() {
    this.calls = (this.calls ?? 0) + 1;
    this.calls
}
