"""Games of many states: `solve` is the way in. `search` proposes strategies, and `certify` and `exact` prove them."""
