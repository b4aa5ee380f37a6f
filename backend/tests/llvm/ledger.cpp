// Exceptions, a constructor that is an alias, virtual calls and atomics, with no header.

struct Overdrawn { long by; };
void audit(long *balance);

struct Account {
  Account(long opening);
  virtual ~Account();
  virtual long fee(int kind) const;
  long balance;
  float rate = 0;
  int uses = 0;
};

Account::Account(long opening) : balance(opening) { audit(&balance); }
Account::~Account() { audit(&balance); }

long Account::fee(int kind) const {
  switch (kind) {
  case 1: case 4: return balance / 100;
  case 2: return uses;
  default: return rate > 1 ? 7 : 0;
  }
}

template <class T> inline void exchange(T &__restrict a, T &__restrict b) {
  T held = a;
  a = b;
  b = held;
}

__attribute__((noinline)) long withdraw(Account &account, long amount) {
  __atomic_fetch_add(&account.uses, 1, __ATOMIC_ACQ_REL);
  if (amount > account.balance) throw Overdrawn{amount - account.balance};
  return account.balance -= amount + account.fee(2);
}

long settle(long *amounts, int count, float *rates) {
  Account account(100);
  for (int i = 0; i < count; i++) {
    try {
      amounts[i] = withdraw(account, amounts[i]);
    } catch (const Overdrawn &fault) {
      exchange(amounts[0], account.balance);
      rates[i] = account.rate + fault.by;
    }
  }
  return account.balance + amounts[0];
}
