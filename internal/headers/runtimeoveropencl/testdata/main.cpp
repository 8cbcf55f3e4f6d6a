#include "test.h"

int main(int count, char **names) {
  for (int i = 1; i < count; i++) {
    Case *found = Case::first;
    while (found && strcmp(found->name, names[i])) found = found->next;
    EXPECT(found);
    found->run();
    OK(GetLastError());
  }
}
