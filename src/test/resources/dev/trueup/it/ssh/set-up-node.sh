# shellcheck shell=sh
# One user per way to log in and become root. All take the public key $KEY, certificates of $CA, and $PASSWORD.
for user in free asked outsider seated narrow expired; do
  useradd --create-home --shell /bin/bash "$user"
  mkdir "/home/$user/.ssh"
  echo "$KEY" >"/home/$user/.ssh/authorized_keys"
  printf '%s:%s\n' "$user" "$PASSWORD" | chpasswd
  echo 'printf noise; printf noise >&2; export https_proxy=http://proxy.invalid' >"/home/$user/.bashrc"
done
passwd --quiet --expire expired
printf '%s\n' 'free,seated,narrow ALL=(ALL) NOPASSWD: ALL' 'asked ALL=(ALL) ALL' 'Defaults:seated requiretty' >/etc/sudoers.d/test
echo "$CA" >/etc/ssh/ca.pub
printf '%s\n' 'PasswordAuthentication yes' 'KbdInteractiveAuthentication yes' 'TrustedUserCAKeys /etc/ssh/ca.pub' \
  'Banner /etc/issue.net' 'MaxAuthTries 3' 'PerSourcePenalties no' 'Match User narrow' 'MaxSessions 3' \
  >/etc/ssh/sshd_config.d/00-test.conf
systemctl restart ssh
