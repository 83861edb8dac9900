# shellcheck shell=sh
# A strict bastion: port 2222, one attempt per login, and users without a shell. $KEY is the public key of "jump".
for user in jump barred; do
  useradd --create-home --shell /bin/false "$user"
  mkdir "/home/$user/.ssh"
  echo "$KEY" >"/home/$user/.ssh/authorized_keys"
done
sed -i 's/^/no-port-forwarding /' /home/barred/.ssh/authorized_keys
printf '%s\n' 'Port 22' 'Port 2222' 'MaxAuthTries 1' 'PerSourcePenalties no' >/etc/ssh/sshd_config.d/00-test.conf
systemctl restart ssh
